/* What happens when something reaches for NVIDIA's driver by itself. dryrun/stubs/libcuda.c is what it finds. */
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include "dryrun/memory.h"
#include "readers/binaries/linkage.h"

enum {
    MOST_FRAMES = 48
};

/* One that has kernels of its own meant to work on the device's memory. Others, such as MPI, only look for a GPU. */
API(void, lf_driver_was_opened, (void))
{
    LOCK;
    void *frames[MOST_FRAMES];
    const int count = standing_error == API_NO_DEVICE ? 0 : backtrace(frames, MOST_FRAMES);
    for (int i = 0; i < count; i++) {
        Dl_info info;
        struct link_map *object;
        if (!dladdr1(frames[i], &info, (void **)&object, RTLD_DL_LINKMAP) || !*object->l_name)
            continue;
        const lf_linkage linkage = lf_read_linkage(lf_rt.arena, object->l_name);
        if (!lf_has_static_runtime(&linkage))
            continue;
        const char *name = lf_arena_string(lf_rt.arena, basename(object->l_name));
        lf_record_out_of_reach(name);
        lf_spoil_for_good(name);
        return;
    }
    lf_record_out_of_reach("libcuda.so.1");
}
