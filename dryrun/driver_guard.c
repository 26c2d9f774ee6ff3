/* What happens when something reaches for NVIDIA's driver by itself. dryrun/stubs/libcuda.c is what it finds. */
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <sys/auxv.h>

#include "dryrun/memory.h"
#include "readers/binaries/linkage.h"

enum {
    MOST_FRAMES = 48
};

/* cuBLASLt opens the driver as it is loaded, and only then. Its work starts with one of these, which fail with 1. */
#define STARTS(library, call)                                                                                          \
    API(int, call, (void))                                                                                             \
    {                                                                                                                  \
        return start(library);                                                                                         \
    }

static int start(const char *library)
{
    LOCK;
    if (lf_rt.shared) {
        lf_record_out_of_reach(library);
        lf_lose_work(library, true);
    }
    return 1;
}

STARTS("libcublas", cublasCreate_v2)
STARTS("libcublas", cublasInit)
STARTS("libcublas", cublasXtCreate)
STARTS("libcublasLt", cublasLtCreate)
STARTS("libcusolver", cusolverDnCreate)
STARTS("libcusolver", cusolverRfCreate)
STARTS("libcusolver", cusolverSpCreate)
STARTS("libcusolverMg", cusolverMgCreate)

/* Before main, the outermost frame is the loader's. Calls of a library that is opened later may pass ours by. */
static bool is_starting(void *outermost)
{
    Dl_info info;
    return dladdr(outermost, &info) && (uintptr_t)info.dli_fbase == getauxval(AT_BASE);
}

/* One that has kernels of its own meant to work on the device's memory. Others, such as MPI, only look for a GPU. */
API(void, lf_driver_was_opened, (void))
{
    LOCK;
    void *frames[MOST_FRAMES];
    const int count = lf_rt.shared ? backtrace(frames, MOST_FRAMES) : 0;
    for (int i = 0; i < count; i++) {
        Dl_info info;
        struct link_map *object;
        if (!dladdr1(frames[i], &info, (void **)&object, RTLD_DL_LINKMAP) || !*object->l_name)
            continue;
        const lf_linkage linkage = lf_read_linkage(lf_rt.arena, object->l_name);
        if (!lf_has_static_runtime(&linkage))
            continue;
        const char *name = lf_arena_string(lf_rt.arena, basename(object->l_name));
        const bool at_load = lf_after_prefix(name, "libcublasLt.") != NULL;
        if (at_load && is_starting(frames[count - 1]))
            return;
        lf_record_out_of_reach(name);
        lf_lose_work(name, !at_load);
        return;
    }
    lf_record_out_of_reach("libcuda.so.1");
}
