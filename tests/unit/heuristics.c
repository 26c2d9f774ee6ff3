/* The libraries' rules, against launches from real traces and examples worked by hand from their sources. */

#include "devices/edit.h"
#include "support/format.h"
#include "support/number.h"
#include "support/text.h"
#include "tests/support/testing.h"

enum {
    MAX_SETTINGS = 8
};

/* "DEVICE[:SMS] LENGTH [NAME[=VALUE]]...", with "-" for no length. */
typedef struct question {
    const lf_device *device;
    lf_kernel kernel;
    lf_setting settings[MAX_SETTINGS];
    lf_heuristic_request request;
} question;

static const lf_device *device_of(char *word)
{
    const lf_device *device = test_device(strsep(&word, ":"));
    lf_device *copy;
    if (!word)
        return device;
    REQUIRE_OK(lf_device_derive(device, NULL, &copy, &test_error));
    test_keep(copy);
    REQUIRE_OK(lf_device_set(copy, "sm_count", word, "a test", false, &test_error));
    return copy;
}

static void read_question(const char *text, question *q)
{
    char *rest = lf_arena_copy(test_arena(), text, strlen(text) + 1);
    *q = (question){device_of(strsep(&rest, " ")), LF_KERNEL_INIT, .request = LF_HEURISTIC_REQUEST_INIT};
    q->request.kernel = &q->kernel;
    q->request.settings = q->settings;
    if (!lf_parse_count(strsep(&rest, " "), &q->request.length))
        q->request.length = LF_UNKNOWN;
    for (char *value; (value = strsep(&rest, " "));) {
        const char *name = strsep(&value, "=");
        int64_t *resource = strcmp(name, "regs") == 0     ? &q->kernel.regs
                            : strcmp(name, "sgprs") == 0  ? &q->kernel.sgprs
                            : strcmp(name, "smem") == 0   ? &q->kernel.static_smem
                            : strcmp(name, "bounds") == 0 ? &q->kernel.launch_bounds
                                                          : NULL;
        if (resource)
            REQUIRE(lf_parse_count(value, resource));
        else
            q->settings[q->request.setting_count++] = (lf_setting){name, value};
    }
}

static const lf_heuristic *rule_named(const char *name)
{
    const lf_heuristic *heuristic;
    REQUIRE_OK(lf_heuristic_find(name, &heuristic, &test_error));
    return heuristic;
}

static const lf_decision *decide(const char *rule, const char *text)
{
    question q;
    const lf_decision *decision;
    read_question(text, &q);
    if (lf_heuristic_run(rule_named(rule), q.device, &q.request, &decision, &test_error) != LF_OK)
        return NULL;
    test_keep(decision);
    return decision;
}

/* The answer is "GRID BLOCK", and then the dynamic shared memory unless it is 0. */
static void check_launch(const char *rule, const char *text, const char *answer, int line)
{
    lf_arena *arena = test_arena();
    const lf_decision *d = decide(rule, text);
    const char *found = test_error.message;
    if (d) {
        const long long smem = d->launch->dynamic_smem;
        found = lf_arena_printf(arena, smem ? "%s %s %lld" : "%s %s", lf_format_shape(arena, d->launch->grid),
                                lf_format_shape(arena, d->launch->block), smem);
    }
    check_text(found, answer, true, text, __FILE__, line);
}

static int64_t step_value(const char *rule, const char *text, const char *name)
{
    const lf_decision *d = decide(rule, text);
    REQUIRE(d);
    for (size_t i = 0; i < d->step_count; i++)
        if (strcmp(d->steps[i]->name, name) == 0)
            return d->steps[i]->value;
    return LF_UNKNOWN;
}

#define GIVES(rule, text, answer) check_launch(rule, text, answer, __LINE__)
#define REFUSES(rule, text, cause) CHECK_CONTAINS(decide(rule, text) ? "a launch" : test_error.message, cause)

static void nd4j_flat_and_basic(void)
{
    GIVES("nd4j-flat", "gtx1070 18", "1 32 344");
    GIVES("nd4j-flat", "gtx1070 1280", "40 32 344");
    GIVES("nd4j-flat", "gtx1070 8192", "256 32 344");
    GIVES("nd4j-flat", "gtx1070 32768", "512 64 344");
    GIVES("nd4j-flat", "gtx1070 131072", "512 32 344");
    GIVES("nd4j-flat", "gtx1070 327680", "974 64 344");
    GIVES("nd4j-flat", "gtx1070 360630", "978 64 344");
    GIVES("nd4j-flat", "gtx1070 4194304", "960 64 344");
    GIVES("nd4j-flat", "gtx1070 25644800", "960 64 344");
    GIVES("nd4j-flat", "gtx1070 61439", "639 96 344");
    GIVES("nd4j-flat", "gtx1070 61440", "480 64 344");
    GIVES("nd4j-flat", "gtx1070 131103", "512 32 344");
    GIVES("nd4j-flat", "gtx1070 131104", "1024 32 344");
    GIVES("nd4j-flat", "sm_37:13 360630", "208 128 344");
    GIVES("nd4j-flat", "sm_52:24 360630", "1608 32 344");
    GIVES("nd4j-flat", "v100 1e8 grid-limit=128", "256 2048 344");
    GIVES("nd4j-basic", "gtx1070 1000", "15 64 856");
    GIVES("nd4j-basic", "gtx1070 48000", "480 100 1144");
    GIVES("nd4j-basic", "gtx1070 1e7", "4096 256 2392");
}

static void nd4j_tad(void)
{
    static const struct {
        int tads, length, scratch;
        int64_t steps[5];
        const char *launch;
    } cases[] = {
        {1280, 256, 0, {256, 1927, 256, 476, 85}, "1280 32 344"},
        {4096, 32, 0, {32, 600, 32, 476, 273}, "4096 32 344"},
        {1024, 32, 0, {32, 2409, 32, 476, 68}, "1024 32 344"},
        {1280, 256, 2, {256, 1927, 192, 87, 85}, "1280 32 600"},
        {300, 256, 1, {256, 8192, 256, 119, 20}, "300 96 728"},
        {100, 768, 8, {256, 27306, 256, 19, 6}, "100 256 8536"},
        {10, 18, 1, {18, 163840, 18, 393, 0}, "10 18 416"},
        {10000, 1000, 1, {256, 246, 32, 347, 273}, "4096 32 472"},
    };
    static const char *const names[] = {"numThreads", "desiredShared", "second_block", "MAB", "blocksPerMP"};
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        const char *text = lf_arena_printf(test_arena(), "gtx1070 %d tad-length=%d scratch-per-thread=%d",
                                           cases[i].tads * cases[i].length, cases[i].length, cases[i].scratch);
        GIVES("nd4j-tad", text, cases[i].launch);
        for (size_t j = 0; j < LF_COUNT(names); j++)
            CHECK_INT(step_value("nd4j-tad", text, names[j]), cases[i].steps[j]);
    }
}

static void pytorch_elementwise(void)
{
    const char *rule = "pytorch-elementwise";
    GIVES(rule, "v100 25690112 version=1.9.0", "100352 64");
    GIVES(rule, "a100 3220480 version=1.13", "6290 128");
    GIVES(rule, "a100 9705 version=1.13", "19 128");
    GIVES(rule, "a100 15405380 version=1.13 access=unrolled", "30089 128");
    GIVES(rule, "a100 3220480 version=1.13 access=strided", "12580 128");

    GIVES(rule, "a100 2^20 access=strided converts", "2048 128");
    GIVES(rule, "a100 2^20 access=strided element-bytes=2", "2048 128");
    GIVES(rule, "a100 2^20 access=strided version=1.10", "4096 64");
    GIVES(rule, "a100 2^20 version=2.5.1+cu124 operand-bytes=1", "2048 128");
    GIVES(rule, "a100 2^20 version=2.6 operand-bytes=1", "512 128");
    GIVES(rule, "a100 2^20 version=2.6 operand-bytes=3", "1024 128");
    GIVES(rule, "a100 2^20 version=2.6 operand-bytes=4", "2048 128");
    GIVES(rule, "a100 2^20 version=2.7", "1024 128");
    GIVES(rule, "mi210 2^20 version=2.5", "1024 256");
    GIVES(rule, "mi300x 72192 per-thread=8", "36 256");
    REFUSES(rule, "a100 100 version=1.8", "1.9 to 2.16");
    REFUSES(rule, "a100 100 version=two", "such as 2.16");
    REFUSES(rule, "a100 100 access=fast", "vectorized|unrolled|strided");
}

/* Traces report 16 static bytes more than these. */
static void pytorch_reductions(void)
{
    const char *rule = "pytorch-reduce";
    GIVES(rule, "v100 3211264 version=1.9 row-length=49", "4096 32x16");
    GIVES(rule, "v100 1003520 version=1.13 accumulator-bytes=8", "1x123 512 4096");
    GIVES(rule, "v100 1003520 version=1.13 row-length=501760 accumulator-bytes=8", "2x62 256x2 4096");
    GIVES(rule, "a100 1024 version=1.13", "1 512 2048");
    GIVES(rule, "a100 1024 version=2.0", "1 256 1024");
    GIVES(rule, "a100 2949120 version=1.13 row-length=1024 outer", "23x16 32x4 2048");
    GIVES(rule, "a100 1474560 version=1.13 row-length=98304 outer", "2x96 8x64 2048");
    GIVES(rule, "a100 19875840 version=1.13 row-length=1024 outer", "304 32x8 2048");

    GIVES(rule, "a100 128 version=2.9", "1 128 512");
    GIVES(rule, "a100 128 version=2.10", "1 32");
    GIVES(rule, "a100 1024 version=1.13 complex-double accumulator-bytes=16", "1 256 4096");
    REFUSES(rule, "a100 150 row-length=10 outer output-vector=2", "divide the 15 outputs");
}

static void pytorch_others(void)
{
    GIVES("pytorch-random", "a100 65536", "256 256");
    GIVES("pytorch-random", "a100 1e8", "864 256");
    GIVES("pytorch-random", "a100 1000", "4 256");
    const lf_decision *traced = decide("pytorch-random", "a100 1e8 regs=47");
    REQUIRE(traced);
    CHECK_NEAR(traced->occupancy->waves->waves, 1.6, 1e-9);

    const char *rule = "pytorch-softmax";
    GIVES(rule, "v100 32000 row-length=1000", "8 32x4");
    GIVES(rule, "v100 32000 row-length=1000 backward", "8 32x4");
    GIVES(rule, "v100 10000 row-length=10", "63 16x8");
    GIVES(rule, "v100 524288 row-length=128", "512 32x4");
    GIVES(rule, "v100 2048 row-length=2048 backward", "1 256 1024");
    GIVES(rule, "v100 6000 row-length=3000 backward", "2 512 2048");
    GIVES(rule, "v100 50257 row-length=50257 backward", "1 512 2048");
    GIVES(rule, "v100 16384 row-length=2048 version=2.6", "8 1024");
    GIVES(rule, "v100 16384 row-length=2048 version=2.7", "2 32x4");
    GIVES(rule, "v100 1200 row-length=600 element-bytes=8 version=2.6", "2 608");
    REFUSES(rule, "v100 32000", "needs --row-length");

    GIVES("pytorch-get-blocks", "a100 1", "1 1024");
    GIVES("pytorch-get-blocks", "a100 1025", "2 1024");
    GIVES("pytorch-get-blocks", "a100 1e6", "977 1024");
    REFUSES("pytorch-get-blocks", "a100 0", "launches nothing");
}

static void pytorch_on_rocm_and_on_10_7(void)
{
    const char *rule = "pytorch-elementwise";
    GIVES(rule, "mi300x 72192 element-bytes=2 version=2.7", "36 256");
    GIVES(rule, "mi300x 2^20 version=2.7", "1024 256");
    GIVES(rule, "mi300x 2^20 version=2.8", "512 256");
    GIVES(rule, "mi300x 2^20 version=2.9", "256 256");
    GIVES(rule, "mi210 2^20 element-bytes=2", "512 256");
    GIVES(rule, "mi210 2^20 element-bytes=2 version=2.6", "1024 256");
    GIVES(rule, "mi210 2^20 access=strided", "2048 128");
    GIVES(rule, "mi210 2^20 access=strided version=2.7", "4096 128");
    GIVES(rule, "sm_107 2^22", "2048 128");
    GIVES(rule, "sm_107 2^22 version=2.13", "4096 128");
    GIVES(rule, "sm_107 2^20", "1024 128");
    GIVES(rule, "sm_107 2^24 element-bytes=1 operand-bytes=1", "4096 128");

    rule = "pytorch-reduce";
    GIVES(rule, "mi300x 2^20 row-length=1024", "128 64x8");
    GIVES(rule, "mi300x 2^20 row-length=1024 version=2.8", "128 64x8");
    GIVES(rule, "mi300x 2^18", "1x64 512 2048");
    GIVES(rule, "mi300x 2^24", "1x256 512 2048");
    GIVES(rule, "mi300x 2^18 version=2.5", "1x32 512 2048");
    REFUSES(rule, "mi300x 2^18 version=2.10", "2.6 to 2.10");
}

static void pytorch_rows_and_lists(void)
{
    GIVES("pytorch-multi-tensor", "a100 65537", "2 512");
    GIVES("pytorch-multi-tensor", "a100 1e9", "320 512");
    GIVES("pytorch-multi-tensor", "a100 1e9 cuda-13", "2240 512");
    GIVES("pytorch-multi-tensor", "a100 1e5 tensors=100 lists=4", "36 512");
    GIVES("pytorch-multi-tensor", "a100 1e6 tensors=1000 lists=5 cuda-13", "210 512");
    GIVES("pytorch-cat", "h100 35776 tensors=2 load-bytes=0", "264x2 512");
    GIVES("pytorch-cat", "h100 3784704 tensors=2", "3696x2 128");
    GIVES("pytorch-cat", "h100 1e9 tensors=200", "4224x128 128");
    GIVES("pytorch-cat", "mi300x 40960 tensors=2", "10x2 256");
    GIVES("pytorch-layer-norm", "a100 2^21 row-length=1024", "2048 32x4 24");
    GIVES("pytorch-layer-norm", "mi300x 72192 row-length=512", "141 64x4 24");
    GIVES("pytorch-layer-norm", "a100 1280 row-length=128 drops-warps", "10 32");
    GIVES("pytorch-layer-norm", "a100 1320 row-length=132 drops-warps", "10 32x2 12");
    REFUSES("pytorch-layer-norm", "a100 1000 row-length=10", "no multiple of 4");
    GIVES("pytorch-gather", "b200 2557440 row-length=2880 element-bytes=2", "888x2 256");
    GIVES("pytorch-gather", "b300 2^24 row-length=2^19 element-bytes=2", "32x256 256");
    GIVES("pytorch-gather", "mi300x 40 row-length=4", "10 64");
    GIVES("pytorch-index", "b200 2880", "6 128");
}

static void inductor_and_vllm(void)
{
    const char *rule = "inductor-pointwise";
    GIVES(rule, "a100 100", "1 128");
    GIVES(rule, "h100 2^20", "1024 128");
    GIVES(rule, "h100 2^20 candidate=2", "2048 256");
    GIVES(rule, "b200 888 size-hint=16", "56 32");
    GIVES(rule, "mi300x 2^28", "262144 256");
    GIVES(rule, "mi300x 2^26 candidate=2", "131072 256");
    GIVES(rule, "mi300x 2^20 candidate=6", "512 512");
    REFUSES(rule, "h100 2^20 candidate=4", "--candidate");

    rule = "vllm-rms-norm";
    GIVES(rule, "b200 2557440 row-length=2880 element-bytes=2", "888 256");
    GIVES(rule, "b200 734400 row-length=2880 element-bytes=2", "255 360");
    GIVES(rule, "b200 734400 row-length=2880 fused-add", "255 1024");
    GIVES(rule, "b200 737280 row-length=2880 fused-add", "256 256");
    GIVES(rule, "b200 737280 row-length=2880 fused-add batch-invariant", "256 1024");
    GIVES(rule, "b200 100 row-length=100 element-bytes=2", "1 25");
}

static void ggml(void)
{
    const char *rule = "ggml-mat-vec";
    GIVES(rule, "gfx1201 11008", "11008 32x8");
    GIVES(rule, "gfx1201 4096 columns=2", "4096 32");
    GIVES(rule, "gfx1100 4096 weight-type=q6_k", "4096 32x2");
    GIVES(rule, "gfx1151 4096", "4096 32");
    GIVES(rule, "mi300x 4096", "4096 64x2");
    GIVES(rule, "h100 4096 columns=5", "2048 32x2");
    GIVES(rule, "h100 4096 variant=small-k", "1024 32x4");
    GIVES(rule, "t4 4096 weight-type=q4_k", "4096 32x2");
    GIVES(rule, "sm_121 4096 variant=halve-iters", "4096 32x8");
    REFUSES(rule, "h100 4096 weight-type=q9", "iq4_xs|other");
    GIVES("ggml-rms-norm", "h100 4096 row-length=4096", "1 1024 128");
    GIVES("ggml-rms-norm", "h100 2046 row-length=1023", "2 256 128");
    GIVES("ggml-quantize", "h100 11264", "44 256");
    GIVES("ggml-quantize", "h100 12288 row-length=4096 mmq", "3x8 128");
    GIVES("ggml-rope", "h100 4096 row-length=128", "32 1x256");
}

static void raja_and_amrex(void)
{
    GIVES("raja-forall", "h100 1e5", "391 256");
    GIVES("raja-forall", "h100 1e6 block=128 policy=occ-max regs=16", "2112 128");
    GIVES("amrex-for", "a100 2^18", "1024 256");
    GIVES("amrex-for", "a100 2^33", "16777215 256");
    GIVES("amrex-reduce", "a100 2^18", "256 256");
    GIVES("amrex-reduce", "a100 2^27", "3456 256");
}

static void todays_nd4j_has_a_setting_that_mends_it(void)
{
    GIVES("nd4j-table", "h100 10", "256 256 256");
    GIVES("nd4j-table", "h100 1e8 operation=scalar", "256 512 8192");
    const lf_decision *d = decide("nd4j-table", "h100 1e8");
    REQUIRE(d && d->finding_count == 1);
    CHECK_CONTAINS(d->findings[0]->remedy, "GRID_SIZE_PAIRWISE_TRANSFORMS=1056");
    d = decide("nd4j-table", "h100 1e8 grid-size=1056");
    CHECK(d && d->finding_count == 0);
}

static void thrust_and_cub(void)
{
    GIVES("thrust-reduce", "k40 1e6 regs=74 smem=32", "150 128 8160");
    GIVES("thrust-reduce", "k40 1e6 regs=58 smem=32 pass=2", "1 128 6112");
    GIVES("thrust-reduce", "k40 896 regs=32 smem=32", "1 128 3040");
    GIVES("thrust-reduce", "k40 1e4 regs=32 smem=32", "12 128 3040");
    REFUSES("thrust-reduce", "k40 896 pass=2", "no pass 2");
    REFUSES("thrust-reduce", "m2090 896", "3.0");
    GIVES("thrust-for", "a100 512", "1 256");
    GIVES("thrust-for", "a100 513", "2 256");
    GIVES("thrust-for", "a100 1e6", "1954 256");
    REFUSES("thrust-for", "a100 0", "launches nothing");

    GIVES("cub-reduce", "a100 4096 regs=32", "1 256");
    GIVES("cub-reduce", "a100 1e6 regs=32", "245 256");
    GIVES("cub-reduce", "a100 2^28 regs=32", "4320 256");
    GIVES("cub-reduce", "a100 1e6 regs=32 element-bytes=8", "489 256");
    GIVES("cub-reduce", "k40 1e6 regs=32", "196 256");
    GIVES("cub-scan", "a100 10240 block=128 per-thread=15", "6 128");
    GIVES("cub-scan", "a100 65536 block=128 per-thread=15", "35 128");
    GIVES("cub-scan", "a100 393216 block=128 per-thread=15", "205 128");
    GIVES("cub-scan", "a100 993280 block=128 per-thread=15", "518 128");
    REFUSES("cub-scan", "k40 993280", "--per-thread");
}

static void thrusts_reduce_has_two_versions(void)
{
    GIVES("thrust-reduce", "h100 5e7 regs=32", "5280 256");
    GIVES("thrust-reduce", "h100 5e7 regs=32 pass=2", "1 256");
    GIVES("thrust-reduce", "h100 5e7 regs=32 smem=32 version=1.8", "1320 128 3040");
    GIVES("thrust-reduce", "k40 1e6 regs=32 version=3.0", "196 256");
    REFUSES("thrust-reduce", "k40 1e6 element-bytes=8", "--element-bytes only with --version 3.0");
    REFUSES("thrust-reduce", "h100 1e6 version=2.0", "1.8|3.0");
}

/* The launches are those of CCCL 3.0.1 in dry runs. tests/reference/test_cccl.py has many more. */
static void cub_follows_the_target_and_the_types(void)
{
    GIVES("cub-scan", "h100 5e7", "16277 128");
    GIVES("cub-scan", "h100 5e7 built-for=75", "26042 128");
    GIVES("cub-scan", "h100 5e7 element-bytes=8 operator=other", "55804 128");
    GIVES("cub-scan", "h100 5e7 element-bytes=16 element-type=integer", "17362 576");
    REFUSES("cub-scan", "a100 5e7 built-for=90", "--built-for");
    GIVES("cub-select", "h100 5e7 element-bytes=8", "11838 384");
    REFUSES("cub-select", "h100 5e7 element-bytes=512", "--element-bytes");
    GIVES("cub-sort", "h100 5e7", "7234 384");
    GIVES("cub-sort", "h100 4864", "1 256");
    GIVES("cub-sort", "h100 5e7 element-type=integer value-bytes=4", "7660 384");
    REFUSES("cub-sort", "h100 5e7 element-bytes=2", "keys of 4 and 8 bytes");
    REFUSES("cub-sort", "gtx1070 5e7", "from compute capability 7.0 on");
    GIVES("cub-transform", "h100 5e7 input-arrays=2", "65105 256");
    GIVES("cub-transform", "h100 5e7 copyable", "32553 256 6400");
    REFUSES("cub-transform", "mi300x 5e7", "NVIDIA");
}

static void mxnet(void)
{
    GIVES("mxnet-generic", "v100 1", "1 256");
    GIVES("mxnet-generic", "v100 1e6", "3907 256");
    GIVES("mxnet-generic", "v100 2e7", "65535 256");
    GIVES("mxnet-map", "v100 6300 row-length=63", "25 256");
    GIVES("mxnet-map", "v100 6500 row-length=65", "38 256");
    GIVES("mxnet-map", "v100 1e6", "3907 256");
    GIVES("mxnet-map", "v100 2^24 row-length=4096", "1024 256");
    CHECK_INT(step_value("mxnet-map", "v100 2^24 row-length=4096", "repeat"), 64);
    GIVES("mxnet-softmax", "v100 32000 row-length=1000", "32 128");
}

static void amd_runtime(void)
{
    GIVES("rocclr-fill", "mi210 268435456 version=5.6.0", "131072 256");
    GIVES("rocclr-fill", "mi210 268435456 version=6.1", "104 256");
    GIVES("rocclr-fill", "mi210 4096 version=6.0", "2 256");
    GIVES("rocclr-fill", "mi210 4096", "1 256");
    GIVES("rocclr-fill", "mi210 2^28 blit-limit=16", "16 256");
    CHECK_INT(step_value("rocclr-fill", "mi210 4099 version=5.6", "head_groups"), LF_UNKNOWN);
    CHECK_INT(step_value("rocclr-fill", "mi210 4099 version=5.6", "body_groups"), 2);
    CHECK_INT(step_value("rocclr-fill", "mi210 4099 version=5.6", "tail_groups"), 1);
    CHECK_INT(step_value("rocclr-fill", "mi210 4099 version=5.6 offset=5", "head_groups"), 1);
    CHECK_INT(step_value("rocclr-fill", "mi210 4099 version=5.6 offset=5", "tail_groups"), LF_UNKNOWN);
    REFUSES("rocclr-fill", "mi210 4099 pattern-bytes=4", "multiples");
    REFUSES("rocclr-fill", "a100 4096", "AMD");

    GIVES("hip-best-block", "mi210 - regs=12 sgprs=24", "208 1024");
    GIVES("hip-best-block", "mi210 - regs=96 sgprs=24", "104 1024");
    GIVES("hip-best-block", "mi210 - regs=168 sgprs=24", "104 768");
    GIVES("hip-best-block", "mi210 - regs=12 block-limit=100", "1664 128");
    const lf_decision *unbounded = decide("hip-best-block", "mi210 - regs=12 bounds=256");
    REQUIRE(unbounded);
    CHECK(!unbounded->occupancy->launchable);
}

/* The answers of cuda_occupancy.h 13.0. */
static void cuda_best_block(void)
{
    static const char *const devices[] = {"a100", "gtx1070", "sm_86:82"};
    static const char *const cases[][4] = {
        {"regs=32", "216 1024", "30 1024", "164 768"},
        {"regs=40", "216 768", "30 768", "164 768"},
        {"regs=48", "216 640", "30 640", "164 640"},
        {"regs=72", "108 896", "15 896", "82 896"},
        {"regs=128", "108 512", "15 512", "82 512"},
        {"regs=32 block-limit=256", "864 256", "120 256", "492 256"},
        {"regs=32 block-limit=100", "3456 64", "480 64", "1312 96"},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        for (size_t j = 0; j < LF_COUNT(devices); j++)
            GIVES("cuda-best-block", lf_arena_printf(test_arena(), "%s - %s", devices[j], cases[i][0]),
                  cases[i][j + 1]);
    GIVES("cuda-best-block", "gtx1070 - regs=32 dyn-smem-per-thread=96", "30 512 49152");
    REFUSES("cuda-best-block", "gtx1070 - dyn-smem=64K", "no block of this kernel");
}

static void users_of_the_best_block(void)
{
    GIVES("numba-forall", "a100 100 regs=32", "1 1024");
    GIVES("numba-forall", "a100 1e6 regs=32", "977 1024");
    GIVES("numba-forall", "a100 1e6 regs=40", "1303 768");
    GIVES("numba-forall", "a100 1e6 block=250", "4000 250");
    GIVES("cudajl-kernel", "a100 100 regs=32", "2 64");
    GIVES("cudajl-kernel", "a100 1e6 regs=32", "977 1024");
    GIVES("cudajl-kernel", "a100 1e4 regs=32 prefer-blocks", "213 47");
}

static void kokkos(void)
{
    GIVES("kokkos-range", "a100 100", "1 1x128");
    GIVES("kokkos-range", "a100 1e6", "7813 1x128");
    GIVES("kokkos-range", "a100 1e6 regs=32 bounds=64", "15625 1x64");
    GIVES("kokkos-range", "v100 2^20 regs=32 smem=24576", "2048 1x512");
    static const char *const devices[] = {"t4", "a40", "a100"};
    for (size_t i = 0; i < LF_COUNT(devices); i++)
        for (int regs = 1; regs <= 255; regs++)
            GIVES("kokkos-range", lf_arena_printf(test_arena(), "%s 128 regs=%d", devices[i], regs), "1 1x128");
}

static void cupy(void)
{
    GIVES("cupy-elementwise", "a100 5", "1 5");
    GIVES("cupy-elementwise", "a100 129", "2 128");
    GIVES("cupy-elementwise", "a100 1e6", "7813 128");
    GIVES("cupy-elementwise", "a100 524288", "4096 128");
    GIVES("cupy-reduce", "a100 1e5", "1 512");
    GIVES("cupy-reduce", "a100 1e4 row-length=10", "32 512");
    GIVES("cupy-reduce", "a100 1e6 row-length=1000 contiguous-outputs=1000", "32 512");
    GIVES("cupy-reduce", "mi210 1e4 row-length=10", "63 256");
}

static void tensorflow_and_xla(void)
{
    GIVES("tensorflow-plain", "v100 10", "1 1024");
    GIVES("tensorflow-plain", "v100 50000", "49 1024");
    GIVES("tensorflow-plain", "v100 1e7", "80 1024");
    GIVES("tensorflow-kernel", "v100 1e7 regs=40", "160 768");
    GIVES("tensorflow-kernel", "v100 1e7 regs=32 block=256", "640 256");
    GIVES("tensorflow-2d", "v100 1e6 row-length=1000", "4x160 256");

    GIVES("xla-loop-old", "v100 1000", "1 1000");
    GIVES("xla-loop", "v100 1000", "8 128");
    GIVES("xla-loop-old", "v100 2^20 unroll=4", "1024 256");
    GIVES("xla-loop", "v100 2^20 unroll=4", "2048 128");
    GIVES("xla-loop-old", "v100 2^24 unroll=4 few-waves", "1280 128");
    GIVES("xla-loop", "v100 0", "1 1");
    GIVES("xla-loop", "v100 2^38", "1073741824x2 128");
}

static void openmp(void)
{
    const char *rule = "openmp-target";
    GIVES(rule, "a100 128", "4 32");
    GIVES(rule, "a100 129", "5 32");
    GIVES(rule, "a100 128 thread-limit=4", "32 4");
    GIVES(rule, "a100 150000", "2344 64");
    GIVES(rule, "a100 1e7", "3200 128");

    GIVES(rule, "a100 -", "3200 128");
    GIVES(rule, "mi210 1e7", "416 256");
    GIVES(rule, "a100 1e7 no-block-reuse", "78125 128");
    GIVES(rule, "a100 1000 mode=no-loop", "8 128");
    GIVES(rule, "a100 1000 mode=generic thread-limit=64", "1000 96");
    GIVES(rule, "a100 1000 num-teams=7", "7 128");
    GIVES(rule, "a100 128 min-threads=8", "16 8");
}

/* Whatever it is given, a rule refuses with a reason, or gives a launch and its steps. */
static void every_rule_answers_or_says_why_not(void)
{
    static const char *const devices[] = {"k20", "p100", "h100", "mi210", "rx7900xtx", "sm_80"};
    uint64_t seed = 6;
    const lf_heuristic *h;
    for (size_t i = 0; (h = lf_heuristic_at(i)); i++) {
        int answers = 0;
        for (int trial = 0; trial < 150; trial++) {
            const long long length = random_between(&seed, 0, INT64_C(1) << random_between(&seed, 0, 48));
            lf_text text = {0};
            lf_text_printf(&text, "%s %lld regs=%d", devices[random_between(&seed, 0, 5)], length,
                           (int)random_between(&seed, 0, 300));
            for (const lf_heuristic_input *const *input = h->inputs; *input; input++)
                if (random_between(&seed, 0, 3) == 0)
                    lf_text_printf(&text, " %s=%lld", (*input)->name,
                                   (long long)random_between(&seed, 0, INT64_C(1) << random_between(&seed, 0, 12)));
            const lf_decision *d = decide(h->name, lf_text_string(&text));
            lf_text_free(&text);
            answers += d != NULL;
            CHECK(d ? lf_volume(d->launch->grid) > 0 && lf_volume(d->launch->block) > 0 && d->step_count > 0
                    : test_error.status == LF_ERROR_ARGUMENT);
        }
        check_int(answers > 0, true, h->name, __FILE__, __LINE__);
    }
}

static const lf_heuristic_survey *survey(const char *rule, const char *text, const int64_t *lengths, size_t count)
{
    question q;
    const lf_heuristic_survey *result;
    read_question(text, &q);
    REQUIRE_OK(lf_heuristic_compare(rule_named(rule), q.device, &q.request, lengths, count, &result, &test_error));
    test_keep(result);
    return result;
}

/* One of 80 SMs does all the work, so the loss grows with the length. */
static void a_comparison_finds_the_worst_length(void)
{
    static const int64_t lengths[] = {1000, 10000000, 100000};
    const lf_heuristic_survey *s = survey("cupy-reduce", "v100 -", lengths, 3);
    REQUIRE(s->comparison_count == 3);
    CHECK(s->worst == s->comparisons[1]);
    CHECK(s->worst->slowdown > 10);
    CHECK(lf_volume(s->worst->advice->grid) >= 80);
    CHECK(s->comparisons[0]->slowdown < 1.5);
    const double product = s->comparisons[0]->slowdown * s->comparisons[1]->slowdown * s->comparisons[2]->slowdown;
    CHECK_NEAR(s->mean_slowdown * s->mean_slowdown * s->mean_slowdown / product, 1, 1e-9);
}

static void a_launch_that_fails_is_the_worst(void)
{
    static const int64_t lengths[] = {10000, 100000000};
    const lf_heuristic_survey *s = survey("nd4j-flat", "v100 - grid-limit=128", lengths, 2);
    CHECK(s->worst == s->comparisons[1]);
    CHECK(!s->worst->decision->occupancy->launchable && s->worst->slowdown < 0 && s->worst->advice->found);
    CHECK_NEAR(s->mean_slowdown, s->comparisons[0]->slowdown, 1e-9);
}

TEST_SUITE(heuristics, TEST(nd4j_flat_and_basic), TEST(nd4j_tad), TEST(pytorch_elementwise), TEST(pytorch_reductions),
           TEST(pytorch_others), TEST(pytorch_on_rocm_and_on_10_7), TEST(pytorch_rows_and_lists),
           TEST(inductor_and_vllm), TEST(ggml), TEST(raja_and_amrex), TEST(todays_nd4j_has_a_setting_that_mends_it),
           TEST(thrust_and_cub), TEST(thrusts_reduce_has_two_versions), TEST(cub_follows_the_target_and_the_types),
           TEST(mxnet), TEST(amd_runtime), TEST(cuda_best_block), TEST(users_of_the_best_block), TEST(kokkos),
           TEST(cupy), TEST(tensorflow_and_xla), TEST(openmp), TEST(every_rule_answers_or_says_why_not),
           TEST(a_comparison_finds_the_worst_length), TEST(a_launch_that_fails_is_the_worst))
