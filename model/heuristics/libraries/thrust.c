/* Thrust's reduce, which was bulk_'s (reduce.inl and cuda_launcher/ in 1.8.3) and is now CUB's, and parallel_for. */
#include <string.h>

#include "model/device.h"
#include "model/heuristics/libraries/cub/algorithms.h"

enum {
    REDUCE_BLOCK = 128,
    REDUCE_GRAIN = 7,
    FOR_BLOCK = 256,
    FOR_GRAIN = 2,
    SMEM_GRANULE = 256,
    FIRST_AFTER_CUDA_8 = 70 /* the compute capability that no toolkit with Thrust 1.8 builds for */
};

static const lf_heuristic_input VERSION = {
    "version", "1.8|3.0", "Thrust's version; without it, 3.0 from compute capability 7.0 on, and 1.8 below", NULL};
static const lf_heuristic_input PASS = {"pass", "1|2", "the first launch, or the one that combines its results", "1"};

/* bulk_ reckons with the limits of one block as if they were those of the SM. */
static void claim_spare_smem(lf_rule_run *run)
{
    /* The figures without a device are those of every discrete GPU from 3.0 that this version ran on. */
    const lf_device *device = run->device;
    const int64_t smem = device ? device->smem_per_block : 49152;
    const int64_t registers = device ? device->registers_per_block : 65536;
    const int64_t threads = device ? device->warps_per_sm * device->warp_size : 2048;
    const int64_t regs = run->kernel.regs, static_smem = lf_or(run->kernel.static_smem, 0);
    int64_t blocks = lf_min(16, threads / REDUCE_BLOCK);
    if (static_smem > 0)
        blocks = lf_min(blocks, smem / SMEM_GRANULE / lf_ceil_div(static_smem, SMEM_GRANULE));
    if (regs > 0)
        blocks = lf_min(blocks, registers / (8L * REDUCE_BLOCK) / lf_ceil_div(regs, 8));
    lf_rule_step(run, "resident_blocks", blocks, "by Thrust's own estimate, from %s",
                 regs > 0 ? "the registers and the static shared memory"
                          : "all but the registers, which need {setting:regs}");
    run->launch.dynamic_smem = lf_max(lf_round_down(smem / lf_max(blocks, 1), SMEM_GRANULE) - static_smem, 0);
    lf_rule_step(run, "dynamic_smem", run->launch.dynamic_smem,
                 "all that loses no block: each one's share of " LF_N " bytes, less " LF_N " static", smem,
                 static_smem);
}

static lf_status reduce_with_bulk(lf_rule_run *run, int64_t length)
{
    int64_t sm_count;
    for (const lf_heuristic_input *const *input = LF_INPUTS(LF_CUB_FOLD_INPUTS); *input; input++)
        for (size_t i = 0; i < run->setting_count; i++)
            if (strcmp(run->settings[i].name, (*input)->name) == 0)
                return lf_fail(run->error, LF_ERROR_ARGUMENT,
                               "thrust-reduce uses {setting:%s} only with {setting:version} 3.0", (*input)->name);
    if (run->device && lf_capability(run->device) < 30)
        return lf_fail(run->error, LF_ERROR_ARGUMENT, "thrust-reduce is known from compute capability 3.0 on");
    run->sketch.job = LF_JOB_REDUCE;
    lf_rule_step(run, "block", REDUCE_BLOCK, "fixed, with %d elements for each thread", REDUCE_GRAIN);
    lf_rule_cover(run, length, REDUCE_BLOCK, REDUCE_GRAIN);
    if (run->launch.grid.x > 1) {
        LF_TRY(lf_rule_sm_count(run, &sm_count));
        lf_rule_cap_grid(run, 10 * sm_count, "10 blocks for each SM");
    }
    return LF_OK;
}

static lf_status decide_reduce(lf_rule_run *run)
{
    int64_t length;
    int second, on_cub = run->device && lf_capability(run->device) >= FIRST_AFTER_CUDA_8;
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_choice(run, &PASS, &second));
    if (lf_rule_text(run, &VERSION))
        LF_TRY(lf_rule_choice(run, &VERSION, &on_cub));
    lf_rule_step(run, "major_version", on_cub ? 3 : 1, "%s",
                 on_cub ? "Thrust 3.0 calls cub-reduce; {setting:version} 1.8 is that of CUDA 7 and 8"
                        : "Thrust 1.8, of CUDA 7 and 8; {setting:version} 3.0 calls cub-reduce");
    LF_TRY(on_cub ? lf_cub_reduce(run) : reduce_with_bulk(run, length));
    if (second) {
        const int64_t partials = run->launch.grid.x;
        if (partials == 1)
            return lf_fail(run->error, LF_ERROR_ARGUMENT, "one block reduces " LF_N " elements, so there is no pass 2",
                           length);
        lf_rule_step(run, "partials", partials, "the results that one block combines in pass 2");
        lf_rule_loop(run, partials, 1, run->launch.block.x);
    }
    if (!on_cub)
        claim_spare_smem(run);
    return LF_OK;
}

/* The shared memory follows from the kernel's resources alone, so any length will do. */
static void replay_reduce(const lf_kernel_replay *replay)
{
    lf_file_replay *file = replay->file;
    const lf_profile_row *row = &replay->group->sum;
    const int64_t found = row->launch.dynamic_smem, calls = lf_or(row->calls, 0);
    const lf_setting version = {VERSION.name, "1.8"};
    lf_rule_run run;
    if (!lf_known(row->kernel.regs) || !lf_known(found) || !lf_replay_rule(replay, file->arena, 1, &version, 1, &run))
        return;
    const int64_t expected = run.launch.dynamic_smem;
    const bool matched = lf_max(found, expected) - lf_min(found, expected) <= lf_or(row->smem_tolerance, 0);
    lf_replay_count(file, calls, 1, matched);
    if (!matched)
        lf_replay_compare(file, row->line, "dynamic_smem", found, expected, calls);
    lf_list_printf(file->arena, &file->notes,
                   "Thrust's rule gives " LF_N " bytes of dynamic shared memory for " LF_N " registers, %s", expected,
                   row->kernel.regs,
                   matched ? "as in the file" : lf_arena_printf(file->arena, "but the file has " LF_N, found));
}

static lf_status decide_for(lf_rule_run *run)
{
    int64_t length;
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    LF_TRY(lf_rule_positive_length(run, &length));
    lf_rule_step(run, "block", FOR_BLOCK, "fixed, with %d elements for each thread", FOR_GRAIN);
    lf_rule_cover(run, length, FOR_BLOCK, FOR_GRAIN);
    return LF_OK;
}

const lf_library_rule lf_thrust_rules[] = {
    {
        {"thrust-reduce", "Thrust", "reduce", "1.8 (CUDA 7.0 to 8.0), " LF_CCCL,
         "source, a real profile for 1.8's shared memory, and dry runs of the library",
         LF_INPUTS(&VERSION, &PASS, LF_CUB_FOLD_INPUTS), "elements"},
        .decide = decide_reduce,
        .replay = replay_reduce,
        .kernels = "*bulk_::detail::launch_by_value<reduce_partitions",
        .block = {REDUCE_BLOCK, 1, 1},
        .smem_design =
            "Thrust asks for all the shared memory that costs no block, so the size follows from the registers",
    },
    {
        {"thrust-for", "Thrust", "for_each, fill and the like; transform before it was CUB's", "CUDA 9.0 to " LF_CCCL,
         LF_CCCL_EVIDENCE, LF_NO_INPUTS, "elements"},
        .decide = decide_for,
        .kernels = "*_kernel_agent<__parallel_for::ParallelForAgent *for_each::static_kernel",
        .block = {FOR_BLOCK, 1, 1},
    },
    {.decide = NULL},
};
