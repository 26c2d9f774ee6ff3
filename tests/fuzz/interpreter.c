/* The target for running PTX. The sanitizers watch its memory, and this watches its budget. */
#include <time.h>

#include "analysis/interpreter/image.h"
#include "analysis/kernel.h"
#include "tests/fuzz/targets.h"

enum {
    BUDGET = 30000,
    MEMORY = 4 << 20,
    MOST_WORKERS = 3,
    /* A worker may finish the instruction that it has begun, or the clearing of a block's memory. */
    OVERDRAFT = MEMORY / 16,
    SLOW_SECONDS = 2 /* of CPU time, which is a hundred times what the budget takes under the sanitizers */
};

static uint64_t digest(const fuzz_input *input, const lf_execution *run)
{
    const lf_list pages = lf_sorted_pages(input->arena, run->image);
    uint64_t sum = (uint64_t)run->steps;
    for (size_t i = 0; i < pages.count; i++) {
        const lf_page *page = pages.items[i];
        for (size_t offset = 0; page->bytes && offset < LF_PAGE_BYTES; offset++)
            if (lf_page_bit(page->written, offset))
                sum = sum * 31 + page->address + offset + page->bytes[offset];
    }
    return sum;
}

static const lf_execution *run_within_limits(const fuzz_input *input, const lf_run_request *request)
{
    const clock_t start = clock();
    const lf_execution *run = lf_arena_own(input->arena, lf_execute(request));
    EXPECT(run && clock() - start < SLOW_SECONDS * CLOCKS_PER_SEC);
    EXPECT(run->steps >= 0 && run->steps <= (int64_t)request->workers * (BUDGET + OVERDRAFT));
    EXPECT(run->fault.stop != LF_STOP_NONE || (run->steps <= BUDGET && run->memory <= MEMORY));
    EXPECT(run->fault.instruction < request->executable->flow->program.instruction_count);
    return run;
}

bool fuzz_interpreter(const fuzz_input *input)
{
    static const lf_dim3 blocks[] = {{64, 1, 1}, {1, 1, 1}, {33, 1, 1}, {5, 7, 3}, {96, 1, 1}};
    lf_error error = {0};
    const lf_ptx *ptx = NULL;
    const lf_prepared *kernel = NULL;
    lf_code_options options = LF_CODE_OPTIONS_INIT;
    options.block = blocks[input->size % LF_COUNT(blocks)];
    if (!fuzz_succeeded(lf_ptx_parse("input", input->data, input->size, &ptx, &error), &error) ||
        lf_ptx_kernel_count(lf_arena_own(input->arena, ptx)) == 0 ||
        !fuzz_succeeded(lf_prepare_kernel(input->arena, ptx, 0, &options, &kernel, &error), &error))
        return false;

    const lf_generated memory = lf_generated_memory(kernel, (uint32_t)input->size, 64, input->size % 2);
    const lf_dim3 grid = {2, 2, 1};
    const lf_run_request request = {.executable = &kernel->executable,
                                    .grid = grid,
                                    .block = options.block,
                                    .boxes = &(lf_box){{0, 0, 0}, grid},
                                    .box_count = 1,
                                    .dynamic_smem = 256,
                                    .smem_room = 1024,
                                    .parameters = lf_pack_arguments(input->arena, kernel, &kernel->arguments),
                                    .source = &memory.source,
                                    .backwards = input->size % 7 < 3,
                                    .lenient = input->size % 3 != 0,
                                    .budget = BUDGET,
                                    .memory = MEMORY,
                                    .workers = input->size % 11 == 0 ? MOST_WORKERS : 1};
    const lf_execution *run = run_within_limits(input, &request);
    /* Nothing may depend on what the CPU's memory held before. */
    if (request.workers == 1 && input->size % 4 == 0)
        EXPECT(digest(input, run) == digest(input, run_within_limits(input, &request)));
    return true;
}
