/* What choosing a launch costs, beside the occupancy calculation that it replaces, and what a large table costs. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "advisor/advice/prediction.h"
#include "launchfit/advice.h"
#include "launchfit/trait_notation.h"
#include "support/statistics.h"

enum {
    ROUNDS = 21,
    CALLS = 200,
    TABLE_ROWS = 10000
};

static lf_error error;

/* The linker sends the library's allocations through these, which shows that choosing makes none. */
static long allocations;
#define COUNTED(name, parameters, arguments)                                                                           \
    void *__real_##name parameters;                                                                                    \
    void *__wrap_##name parameters;                                                                                    \
    void *__wrap_##name parameters                                                                                     \
    {                                                                                                                  \
        allocations++;                                                                                                 \
        return __real_##name arguments;                                                                                \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))

static void must(lf_status status)
{
    if (status == LF_OK)
        return;
    fprintf(stderr, "error: %s\n", error.message);
    exit(2);
}

/* Of this thread, so that other work on the machine counts for less. */
static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void time_choice(const char *title, const lf_device *device, const char *preset, lf_dim3 work, bool grid_stride)
{
    lf_traits *traits;
    must(preset ? lf_traits_preset(preset, work, 4, &traits, &error) : lf_traits_copy(NULL, &traits, &error));
    traits->grid_stride = grid_stride;
    lf_kernel kernel = LF_KERNEL_INIT;
    kernel.regs = 40;
    kernel.traits = traits;
    lf_problem problem = LF_PROBLEM_INIT;
    problem.work = work;
    double ours[ROUNDS], theirs[ROUNDS];
    const long before = allocations;
    for (int round = 0; round < ROUNDS; round++) {
        lf_choice choice = LF_CHOICE_INIT;
        lf_launch launch = LF_LAUNCH_INIT;
        const double start = now_us();
        for (int call = 0; call < CALLS; call++)
            must(lf_choose_launch(device, &kernel, &problem, &choice, &error));
        const double middle = now_us();
        for (int call = 0; call < CALLS; call++)
            must(lf_fullest_block(device, &kernel, &launch, &error));
        ours[round] = (middle - start) / CALLS;
        theirs[round] = (now_us() - middle) / CALLS;
    }
    if (before == 0 || allocations != before) {
        fputs("error: lf_choose_launch allocated, or allocations are not being counted\n", stderr);
        exit(1);
    }
    printf("%-32s %13.2f us %13.2f us\n", title, lf_median(ours, ROUNDS), lf_median(theirs, ROUNDS));
    lf_free(traits);
}

static void time_table(const lf_catalog *catalog)
{
    lf_text csv = {0};
    lf_text_add(&csv, "group,device,block_x,block_y,work_x,work_y,regs,loads,stores\n");
    for (int row = 0; row < TABLE_ROWS; row++)
        lf_text_printf(&csv, "g%d,%s,%d,%d,%d,4096,32,2x4@1:4096 1x4@4096:1,1x4@1:4096\n", row / 25,
                       row / 25 % 2 ? "H100 SXM" : "MI300X", 4 << row % 5, 1 << row / 5 % 5, 1024 + row / 25);
    lf_source *source;
    const lf_table *table;
    lf_predictions predictions;
    const double start = now_us();
    must(lf_source_open_memory("table", csv.data, csv.length, &source, &error));
    must(lf_read_launch_table(source, &table, &error));
    must(lf_table_predict(lf_arena_of(table), catalog, table, NULL, &predictions, &error));
    printf("\nreading, predicting and ranking %zu rows: %.1f ms\n", predictions.row_count, (now_us() - start) / 1e3);
    lf_free(table);
    lf_source_close(source);
    lf_text_free(&csv);
}

int main(void)
{
    lf_catalog *catalog;
    lf_device *device;
    must(lf_catalog_open(NULL, &catalog, &error));
    must(lf_catalog_find(catalog, "H100 SXM", &device, &error));
    printf("%-32s %16s %16s\n", "median processor time of a call", "lf_choose_launch", "lf_fullest_block");
    time_choice("1-D, no traits", device, NULL, lf_shape_1d(10000000), false);
    time_choice("1-D elementwise", device, "elementwise", lf_shape_1d(10000000), false);
    time_choice("1-D grid-stride reduction", device, "reduction", lf_shape_1d(1000000000), true);
    time_choice("2-D transpose", device, "transpose", (lf_dim3){4096, 4096, 1}, false);
    time_choice("3-D stencil", device, "stencil", (lf_dim3){256, 256, 256}, false);
    time_table(catalog);
    lf_free(device);
    lf_free(catalog);
    return 0;
}
