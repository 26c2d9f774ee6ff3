/*
 * Runs one whole launch on generated data, with every check on.
 *
 *     interpreter FILE.ptx KERNEL GRID,BLOCK THREADS [INDEX=VALUE]...
 *
 * It prints the seconds that this took on the clock, and the steps.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "advisor/advice/code/code.h"
#include "analysis/kernel.h"
#include "support/error.h"
#include "support/number.h"
#include "support/source.h"

enum {
    MOST_ARGUMENTS = 16,
    FIRST_ARGUMENT = 5
};

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static lf_status read_ptx(lf_arena *arena, const char *path, const lf_ptx **ptx, lf_error *error)
{
    lf_source *source;
    lf_text text = {0};
    LF_TRY(lf_source_open(path, &source, error));
    lf_status status = lf_source_read_all(source, LF_PTX_MAX_SIZE, &text, error);
    lf_source_close(source);
    if (status == LF_OK)
        status = lf_ptx_parse(path, lf_text_string(&text), text.length, ptx, error);
    lf_text_free(&text);
    return status == LF_OK && !lf_arena_own(arena, *ptx) ? lf_fail_memory(error) : status;
}

static lf_status run_launch(lf_arena *arena, int count, char **words, lf_error *error)
{
    lf_argument arguments[MOST_ARGUMENTS];
    lf_code_options options = LF_CODE_OPTIONS_INIT;
    lf_launch launch = LF_LAUNCH_INIT;
    const lf_ptx *ptx;
    const lf_prepared *kernel;
    int64_t threads;
    if (count < FIRST_ARGUMENT || count > FIRST_ARGUMENT + MOST_ARGUMENTS || !lf_parse_count(words[4], &threads))
        return lf_fail(error, LF_ERROR_ARGUMENT,
                       "usage: interpreter FILE.ptx KERNEL GRID,BLOCK THREADS [INDEX=VALUE]...");
    for (options.arguments = arguments; FIRST_ARGUMENT + (int)options.argument_count < count; options.argument_count++)
        LF_TRY(lf_argument_parse(words[FIRST_ARGUMENT + options.argument_count], &arguments[options.argument_count],
                                 error));
    LF_TRY(lf_launch_parse(words[3], &launch, error));
    LF_TRY(read_ptx(arena, words[1], &ptx, error));
    size_t index = 0;
    while (index < lf_ptx_kernel_count(ptx) && !strstr(lf_ptx_kernel_symbol(ptx, index), words[2]))
        index++;
    if (index == lf_ptx_kernel_count(ptx))
        return lf_fail(error, LF_ERROR_NOT_FOUND, "%s has no kernel %s", words[1], words[2]);

    const double start = seconds();
    options.block = launch.block;
    LF_TRY(lf_prepare_kernel(arena, ptx, index, &options, &kernel, error));
    const lf_generated memory = lf_generated_memory(kernel, 0, LF_WIDEST_INDICES, true);
    const lf_execution *run =
        lf_execute(&(lf_run_request){.executable = &kernel->executable,
                                     .grid = launch.grid,
                                     .block = launch.block,
                                     .boxes = &(lf_box){{0, 0, 0}, launch.grid},
                                     .box_count = 1,
                                     .dynamic_smem = launch.dynamic_smem,
                                     .parameters = lf_pack_arguments(arena, kernel, &kernel->arguments),
                                     .source = &memory.source,
                                     .budget = LF_MAX_BUDGET,
                                     .memory = INT32_MAX,
                                     .workers = (int32_t)threads});
    if (!run || !lf_arena_own(arena, run) || run->fault.stop || run->race_count > 0)
        return lf_fail(error, LF_ERROR_INPUT, "the launch did not run clean");
    printf("%.6f %lld\n", seconds() - start, (long long)run->steps);
    return LF_OK;
}

int main(int count, char **words)
{
    lf_error error = {0};
    lf_arena *arena = lf_arena_new();
    const lf_status status = arena ? run_launch(arena, count, words, &error) : lf_fail_memory(&error);
    if (status != LF_OK)
        fprintf(stderr, "%s\n", error.message);
    lf_arena_free(arena);
    return status == LF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
