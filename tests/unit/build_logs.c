#include "tests/support/builds.h"

static const lf_inspection *read_log(const char *text, const char *device, size_t kernel_count)
{
    const lf_inspection *found = inspect_blob(text_blob(text), device);
    CHECK_INT(found->kernel_count, kernel_count);
    REQUIRE(found->kernel_count == kernel_count);
    return found;
}

static void device_functions_are_charged_to_no_kernel(void)
{
    const lf_inspection *found = read_log("[ 50%] Building CUDA object a.o\r\n"
                                          "1>ptxas info    : Function properties for _Z6beforev\r\n"
                                          "1>    96 bytes stack frame, 88 bytes spill stores, 80 bytes spill loads\r\n"
                                          "1>ptxas info    : Compiling entry function '_Z1av' for 'sm_90a'\r\n"
                                          "1>ptxas info    : Function properties for _Z1av\r\n"
                                          "1>    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\r\n"
                                          "1>ptxas info    : Used 41 registers, used 2 barriers, 104 bytes cumulative "
                                          "stack size, 2048 bytes smem\r\n"
                                          "1>ptxas info    : Compiling entry function 'b' for 'sm_13'\r\n"
                                          "1>ptxas info    : Used 4 registers, 32+0 bytes lmem, 12+16 bytes smem",
                                          NULL, 2);
    const lf_built_kernel *a = found->kernels[0], *b = found->kernels[1];
    CHECK_INT(a->regs, 41);
    CHECK_INT(a->stack, 104);
    CHECK_INT(a->spill_stores, 0);
    CHECK_INT(a->kernel->static_smem, 2048);
    CHECK_INT(a->kernel->barriers, 2);
    CHECK(a->kernel->arch_specific);
    CHECK_INT(b->kernel->static_smem, 28);
    CHECK_INT(b->kernel->barriers, LF_UNKNOWN);
    CHECK_INT(b->stack, 32);
}

static void the_linker_has_the_last_word(void)
{
    const lf_built_kernel *k =
        read_log("ptxas info    : Compiling entry function 'k' for 'sm_90'\n"
                 "ptxas info    : Function properties for k\n"
                 "    0 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\n"
                 "ptxas info    : Used 24 registers, used 1 barriers, 512 bytes smem\n"
                 "nvlink info    : Function properties for 'k':\n"
                 "nvlink info    : used 60 registers, used 1 barriers, 168 stack, 1536 bytes smem\n",
                 NULL, 1)
            ->kernels[0];
    CHECK_TEXT(k->target->arch, "sm_90");
    CHECK_INT(k->regs, 60);
    CHECK_INT(k->stack, 168);
    CHECK_INT(k->spill_stores, 4);
    CHECK_INT(k->kernel->static_smem, 512);
}

static void a_stack_without_bound_is_not_zero(void)
{
    const lf_inspection *found =
        read_log("ptxas warning : Stack size for entry function 'a' cannot be statically determined\n"
                 "ptxas info    : Compiling entry function 'a' for 'sm_80'\n"
                 "ptxas info    : Used 26 registers\n"
                 "nvlink warning : Stack size for entry function 'b' cannot be statically determined (target: sm_80)\n"
                 "nvlink info    : Function properties for 'b': (target: sm_80)\n"
                 "nvlink info    : used 24 registers, used 0 barriers, 0 stack, 0 bytes smem (target: sm_80)\n"
                 "nvlink info    : Function properties for 'b': (target: sm_90)\n"
                 "nvlink info    : used 24 registers, used 0 barriers, 0 stack, 0 bytes smem (target: sm_90)\n",
                 NULL, 3);
    CHECK(found->kernels[0]->dynamic_stack && found->kernels[1]->dynamic_stack && !found->kernels[2]->dynamic_stack);
    CHECK_INT(found->kernels[1]->stack, LF_UNKNOWN);
    CHECK_INT(found->kernels[2]->stack, 0);
}

static void mixed_reports_are_flagged(void)
{
    const lf_inspection *found = read_log("ptxas info : Compiling entry function 'a' for 'sm_80'\n"
                                          "ptxas info : Compiling entry function 'b' for 'sm_80'\n"
                                          "ptxas info : Function properties for a\n"
                                          "ptxas info : Used 10 registers\n"
                                          "ptxas info : Used 20 registers\n",
                                          NULL, 2);
    CHECK_INT(found->kernels[0]->regs, 10);
    CHECK_INT(found->kernels[1]->regs, 20);
    CHECK_INT(found->note_count, 0);

    found = read_log("ptxas info : Compiling entry function 'a' for 'sm_80'\n"
                     "ptxas info : Compiling entry function 'b' for 'sm_80'\n"
                     "ptxas info : Used 10 registers\n"
                     "ptxas info : Used 20 registers\n",
                     NULL, 2);
    CHECK(!lf_known(found->kernels[0]->regs) && !lf_known(found->kernels[1]->regs));
    REQUIRE(found->note_count > 0);
    CHECK_CONTAINS(found->notes[0], "input:3: the reports of several kernels are mixed");
}

static void a_line_that_is_cut_short_proves_no_absence(void)
{
    CHECK_INT(read_log("ptxas info : Used 9 registers, 4096 by", NULL, 1)->kernels[0]->kernel->static_smem, LF_UNKNOWN);
    CHECK_INT(read_log("ptxas info : Used 9 registers", NULL, 1)->kernels[0]->kernel->static_smem, 0);
}

static void cuobjdump_counts_the_reserve(void)
{
    const char *lone = " Function helper:\n  REG:0 STACK:0 SHARED:0 LOCAL:0 TEXTURE:0 SURFACE:0 SAMPLER:0\n"
                       " Function k:\n  REG:32 STACK:UNKNOWN SHARED:3072 LOCAL:0 CONSTANT[0]:540 TEXTURE:0\n";
    CHECK_INT(read_log(lone, "h100", 1)->kernels[0]->kernel->static_smem, 2048);
    CHECK_INT(read_log(lone, "a100", 1)->kernels[0]->kernel->static_smem, 3072);
    CHECK_CONTAINS(read_log(lone, NULL, 1)->notes[1], "not taken off");
    const lf_inspection *labelled = read_log(lf_arena_printf(test_arena(), "arch = sm_120\n%s", lone), NULL, 1);
    CHECK_INT(labelled->kernels[0]->kernel->static_smem, 2048);
    CHECK(labelled->kernels[0]->dynamic_stack);
    CHECK_INT(labelled->note_count, 0);
}

static void remarks(void)
{
    const lf_inspection *found =
        read_log("hipcc --offload-arch=gfx942 -c a.hip\n"
                 "remark: a.hip:3:0:     SGPRs: 30 [-Rpass-analysis=kernel-resource-usage]\n"
                 "remark: a.hip:3:0:     VGPRs: max(4, f.num_vgpr)\n"
                 "src/a.hip:7:1: remark: Function Name: f\n"
                 "src/a.hip:7:1: remark:     VGPRs: 9\n"
                 "src/a.hip:7:1: remark:     VGPRs Spill: 0\n"
                 "src/a.hip:9:1: \x1b[1mremark: \x1b[0mFunction Name: _Z1kv [-Rpass-analysis]\n"
                 "src/a.hip:9:1: remark:     TotalSGPRs: 18\n"
                 "src/a.hip:9:1: remark:     VGPRs: 70\n"
                 "src/a.hip:9:1: remark:     AGPRs: 16\n"
                 "src/a.hip:9:1: remark:     SGPRs Spill: 2\n"
                 "src/a.hip:9:1: remark:     VGPRs Spill: 5\n"
                 "src/a.hip:9:1: remark:     LDS Size [bytes/block]: 512\n",
                 NULL, 2);
    CHECK(found->kernels[0]->name == NULL);
    CHECK_INT(found->kernels[0]->regs, LF_UNKNOWN);
    const lf_built_kernel *k = found->kernels[1];
    CHECK_TEXT(k->name, "k()");
    CHECK_TEXT(k->target->arch, "gfx942");
    CHECK_TEXT(k->source_file, "src/a.hip");
    CHECK_INT(k->source_line, 9);
    CHECK_INT(k->sgprs, 18);
    CHECK_INT(k->regs, 70);
    CHECK_INT(k->agprs, 16);
    CHECK_INT(k->spilled_vgprs, 5);
    CHECK_INT(k->kernel->static_smem, 512);
}

static void useless_text_is_explained(void)
{
    CHECK_CONTAINS(refusal_of(text_blob("make: nothing to be done\n")), "-Xptxas -v");
    CHECK_CONTAINS(refusal_of(text_blob("{\"baseline\": 2, \"kernels\": []}")), "version 2");
    CHECK_CONTAINS(refusal_of(text_blob("{\"baseline\": 1, \"kernels\": [{\"name\": \"k\"}]}")), "not the JSON of");
    CHECK_CONTAINS(refusal_of(text_blob("{\"baseline\": 1,\n\"kernels\": [{\"regs\": \"9\"}]}")),
                   ":2: \"regs\" must be");
    CHECK_CONTAINS(refusal_of(text_blob("{\"baseline\": 1, \"kernels\": [{\"symbol\": \"k\"}")), "cut off");
}

TEST_SUITE(build_logs, TEST(device_functions_are_charged_to_no_kernel), TEST(the_linker_has_the_last_word),
           TEST(a_stack_without_bound_is_not_zero), TEST(mixed_reports_are_flagged), TEST(cuobjdump_counts_the_reserve),
           TEST(a_line_that_is_cut_short_proves_no_absence), TEST(remarks), TEST(useless_text_is_explained))
