/* Unpacking and reading the images of one file, on several threads. */
#include <inttypes.h>
#include <lz4.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

#include "readers/binaries/binary.h"
#include "readers/binaries/ptx_texts.h"

enum {
    DEFAULT_THREADS = 8,
    MAX_THREADS = 64,
    LARGE_IMAGE_THREADS = 2,
    BYTES_WORTH_A_THREAD = 1 << 20,
    STACK_SIZE = 8 << 20 /* the demangler recurses */
};

typedef struct image_job {
    const lf_image *image;
    lf_build found;
} image_job;

/*
 * Jobs in order of size. A thread's buffers grow to its largest image, so two threads take from the large end and the
 * rest from the small end: memory then hardly grows with the number of cores.
 */
typedef struct image_queue {
    pthread_mutex_t lock;
    lf_list jobs;
    size_t small, large; /* the jobs between these are left */
    int descriptor;
} image_queue;

typedef struct buffer {
    unsigned char *data;
    size_t capacity;
} buffer;

typedef struct worker {
    image_queue *work;
    bool takes_large, started;
    pthread_t thread;
    lf_build build; /* its arena and names serve each job */
    buffer packed, unpacked;
    ZSTD_DCtx *zstd;
} worker;

static bool reserve(buffer *space, size_t size)
{
    if (space->data && size <= space->capacity)
        return true;
    free(space->data);
    space->data = malloc(size + 1);
    space->capacity = size;
    return space->data != NULL;
}

static bool unpack_zstd(worker *self, lf_bytes packed, size_t size)
{
    /* Padding may follow the frame. */
    const size_t frame = ZSTD_findFrameCompressedSize(packed.data, packed.size);
    self->zstd = self->zstd ? self->zstd : ZSTD_createDCtx();
    return self->zstd && !ZSTD_isError(frame) &&
           ZSTD_decompressDCtx(self->zstd, self->unpacked.data, size, packed.data, frame) == size;
}

static bool unpack(worker *self, lf_packing packing, lf_bytes packed, size_t size)
{
    uLongf length = size;
    if (packing == LF_PACKING_ZSTD)
        return unpack_zstd(self, packed, size);
    if (packing == LF_PACKING_ZLIB)
        return uncompress(self->unpacked.data, &length, packed.data, packed.size) == Z_OK && length == size;
    return LZ4_decompress_safe((const char *)packed.data, (char *)self->unpacked.data, (int)packed.size, (int)size) ==
           (int)size;
}

static const char *read_image(worker *self, lf_build *found, const lf_image *image)
{
    const bool packed = image->packing != LF_PACKING_NONE;
    const size_t size = (size_t)image->unpacked_size;
    if (!reserve(&self->unpacked, size) || (packed && !reserve(&self->packed, (size_t)image->size)))
        return "there is not enough memory for it";
    const lf_binary_scan file = {.descriptor = self->work->descriptor, .end = UINT64_MAX};
    const lf_bytes stored =
        lf_scan_peek(&file, image->offset, packed ? self->packed.data : self->unpacked.data, (size_t)image->size);
    if (stored.size != image->size)
        return "the file ends before it does";
    if (packed && !unpack(self, image->packing, stored, size))
        return "its compressed data is corrupt";
    self->unpacked.data[size] = '\0';
    return image->read(found, image, (lf_bytes){self->unpacked.data, size});
}

static image_job *take_job(worker *self)
{
    image_queue *work = self->work;
    image_job *next = NULL;
    pthread_mutex_lock(&work->lock);
    if (work->small < work->large)
        next = work->jobs.items[self->takes_large ? --work->large : work->small++];
    pthread_mutex_unlock(&work->lock);
    return next;
}

static void *work_off(void *context)
{
    worker *self = context;
    for (image_job *next; !lf_ptx_visit_over(self->build.visit) && (next = take_job(self));) {
        const lf_image *image = next->image;
        next->found = self->build;
        const char *problem = read_image(self, &next->found, image);
        if (problem)
            lf_build_problem(&next->found, image->path, "the %s%s%s at byte %" PRIu64 " cannot be read: %s",
                             image->target ? image->target->arch : "", image->target ? " " : "", image->what,
                             image->offset, problem);
        self->build.names = next->found.names;
    }
    free(self->packed.data);
    free(self->unpacked.data);
    ZSTD_freeDCtx(self->zstd);
    return NULL;
}

static size_t thread_count(const lf_build *build, const lf_list *images)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < images->count; i++)
        bytes += (int64_t)LF_ITEMS(lf_image, *images)[i]->unpacked_size;
    cpu_set_t cores;
    const int64_t available = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    const int64_t wanted = lf_or(build->options->threads, lf_min(available, DEFAULT_THREADS));
    const int64_t useful = lf_min((int64_t)images->count, bytes / BYTES_WORTH_A_THREAD);
    return build->visit ? 1 : (size_t)lf_max(1, lf_min(lf_min(wanted, useful), MAX_THREADS));
}

static int by_size(const void *a, const void *b)
{
    const uint64_t first = ((const image_job *)a)->image->unpacked_size,
                   second = ((const image_job *)b)->image->unpacked_size;
    return (first > second) - (first < second);
}

/* A thread that cannot start leaves its share to the others. */
static void start_worker(worker *self, lf_arena *owner)
{
    const void *root = lf_arena_own(owner, lf_arena_new_root(0));
    pthread_attr_t attributes;
    if (!root || pthread_attr_init(&attributes) != 0)
        return;
    self->build.arena = lf_arena_of(root);
    lf_arena_start_ration(self->build.arena);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    self->started = pthread_create(&self->thread, &attributes, work_off, self) == 0;
    pthread_attr_destroy(&attributes);
}

static void run_workers(lf_build *build, image_queue *work, size_t count)
{
    worker workers[MAX_THREADS];
    for (size_t i = 0; i == 0 || i < count; i++) {
        workers[i] = (worker){.work = work, .takes_large = count > 1 && i < LARGE_IMAGE_THREADS};
        workers[i].build = (lf_build){.arena = build->arena, .options = build->options, .visit = build->visit};
        if (i > 0)
            start_worker(&workers[i], build->arena);
    }
    workers[0].build.names = build->names;
    work_off(&workers[0]);
    build->names = workers[0].build.names;
    for (size_t i = 1; i < count; i++)
        if (workers[i].started)
            pthread_join(workers[i].thread, NULL);
}

void lf_read_images(lf_build *build, int descriptor, const lf_list *images)
{
    image_job *jobs = lf_arena_alloc(build->arena, images->count + 1, sizeof *jobs);
    if (!jobs)
        return;
    image_queue work = {.lock = PTHREAD_MUTEX_INITIALIZER, .descriptor = descriptor};
    for (size_t i = 0; i < images->count; i++) {
        jobs[i].image = images->items[i];
        lf_list_push(build->arena, &work.jobs, &jobs[i]);
    }
    work.large = work.jobs.count;
    const size_t threads = thread_count(build, images);
    if (threads > 1)
        lf_list_sort(&work.jobs, by_size);
    run_workers(build, &work, threads);
    /* In the order of the file, whichever thread was first. */
    for (size_t i = 0; i < images->count; i++)
        if (jobs[i].found.arena)
            lf_build_merge(build, &jobs[i].found);
}
