/* PyTorch's launches: CUDALoops.cuh, Reduce.cuh, DistributionTemplates.h, PersistentSoftmax.cuh, SoftMax.cu and
 * KernelUtils.h. */
#include <string.h>

#include "model/heuristics/libraries/pytorch/operators.h"
#include "support/text.h"

#define VERSIONS "1.9 to 2.16"
#define TRACED "source and real traces"

static const lf_heuristic_input VERSION = {"version", "VERSION", "PyTorch's version", "2.16"};
static const lf_heuristic_input ACCESS = {"access", "vectorized|unrolled|strided",
                                          "operands are contiguous; contiguous but converted or misaligned; or neither",
                                          "vectorized"};
static const lf_heuristic_input OPERAND_BYTES = {
    "operand-bytes", "N", "bytes of one element of every operand and the result; without it, three elements", NULL};
static const lf_heuristic_input CONVERTS = {"converts", NULL, "a strided operand is converted to another type", NULL};
static const lf_heuristic_input OUTER = {"outer", NULL, "the input's fastest dimension is not reduced", NULL};
static const lf_heuristic_input OUTPUT_VECTOR = {
    "output-vector", "N", "outputs for each thread with {setting:outer}: the second number in the kernel's name", NULL};
static const lf_heuristic_input INPUT_VECTOR = {
    "input-vector", "N", "inputs loaded at once from 2.0; 1 if they are not one run of unit stride", "4"};
static const lf_heuristic_input ACCUMULATOR_BYTES = {"accumulator-bytes", "N", "bytes in a partial result", "4"};
static const lf_heuristic_input COMPLEX_DOUBLE = {"complex-double", NULL, "the elements are complex doubles", NULL};
static const lf_heuristic_input BACKWARD = {"backward", NULL, "the gradient's kernel", NULL};

static lf_status read_release(const lf_rule_run *run, int64_t *release)
{
    return lf_rule_release(run, &VERSION, LF_RELEASE(1, 9), LF_RELEASE(2, 16), release);
}

/* Elementwise operators */

enum {
    VECTORIZED,
    UNROLLED,
    STRIDED
};

/* ROCm's builds go by the narrower of the first input and the result. */
static int64_t rocm_work(const lf_rule_run *run, int64_t release)
{
    const int64_t bytes = run->sketch.element_bytes;
    if (release >= LF_RELEASE(2, 8) && lf_same_text(run->device->arch, "gfx942"))
        return release >= LF_RELEASE(2, 9) || bytes == 1 ? 16 : 8;
    return bytes == 1 ? 16 : bytes < 4 ? 8 : 4;
}

/* Compute capability 10.7 holds half the threads, so for large arrays each takes 128 bytes of input. Or 0. */
static int64_t work_of_128_bytes(const lf_rule_run *run, int64_t operand_bytes)
{
    const int64_t bytes = run->sketch.element_bytes, input_bytes = operand_bytes - bytes;
    if (!run->device || lf_capability(run->device) != 107 || bytes > 4 || input_bytes > 16 ||
        lf_saturating_multiply(run->length, operand_bytes) < 16 << 20)
        return 0;
    return input_bytes > 0 ? 128 / lf_power_of_two_above(input_bytes) : bytes == 1 ? 32 : 16;
}

static int64_t vectorized_work(const lf_rule_run *run, int64_t release, int64_t operand_bytes)
{
    if (release < LF_RELEASE(2, 6))
        return 4;
    if (release >= LF_RELEASE(2, 7) && lf_rule_on_amd(run))
        return rocm_work(run, release);
    if (release >= LF_RELEASE(2, 14) && work_of_128_bytes(run, operand_bytes) > 0)
        return work_of_128_bytes(run, operand_bytes);
    if (operand_bytes == 1)
        return 16;
    return release >= LF_RELEASE(2, 7) || operand_bytes < 4 ? 8 : 4;
}

static lf_status decide_elementwise(lf_rule_run *run)
{
    int64_t length, release;
    int access;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(read_release(run, &release));
    LF_TRY(lf_rule_choice(run, &ACCESS, &access));
    LF_TRY(lf_rule_element_bytes(run));
    int64_t operand_bytes = 3 * run->sketch.element_bytes;
    LF_TRY(lf_rule_optional_count(run, &OPERAND_BYTES, 1, INT32_MAX, &operand_bytes));
    const bool early = release < LF_RELEASE(1, 11), given = lf_rule_text(run, &lf_per_thread);
    if (early && access == STRIDED)
        access = UNROLLED;
    const bool rocm = lf_rule_on_amd(run) && access != STRIDED;

    int64_t per_thread = access == VECTORIZED ? vectorized_work(run, release, operand_bytes) : 4;
    if (access == STRIDED && !lf_rule_text(run, &CONVERTS)) {
        const bool by_hand = lf_rule_on_amd(run) && release >= LF_RELEASE(2, 8);
        per_thread = (run->sketch.element_bytes >= 4 ? 2 : 4) << by_hand;
    }
    LF_TRY(lf_rule_optional_count(run, &lf_per_thread, 1, LF_MAX_FACTOR, &per_thread));
    const int64_t block = rocm ? 256 : early ? 64 : 128;
    static const char *const reasons[] = {
        [VECTORIZED] = "4 up to 2.5, then by the bytes and the GPU; the number in the kernel's name is the load width",
        [UNROLLED] = "4, unless from 2.6 the kernel's name has another as its third argument",
        [STRIDED] = "2 for a result of four bytes or more, or else 4; doubled on ROCm from 2.8; 4 if converted",
    };
    lf_rule_step(run, "block", block, "%s", rocm ? "fixed in ROCm builds" : "64 up to 1.10, and 128 since");
    lf_rule_step(run, "thread_work_size", per_thread, "%s", given ? "as given" : reasons[access]);
    lf_rule_cover(run, length, block, per_thread);
    return LF_OK;
}

static int64_t elementwise_length(const lf_reading *t)
{
    const lf_tensor *tensors = t->operands.tensors;
    if (strcmp(t->operator_name, "aten::addmm") != 0)
        return lf_broadcast_elements(&t->operands);
    /* It copies the bias to the result before it multiplies. */
    return tensors[1].rank == 2 && tensors[2].rank == 2
               ? lf_saturating_multiply(tensors[1].extents[0], tensors[2].extents[1])
               : LF_UNKNOWN;
}

/* The kernel's name counts the operands. A comparison writes a byte, and most else what it reads. */
static int64_t operand_bytes(const lf_reading *t)
{
    const char *pointers = strstr(t->kernel.name->arguments, "rray<char");
    const int64_t count = pointers ? lf_template_number(strchr(pointers, '<'), 1) : LF_UNKNOWN;
    const int64_t bytes = t->operands.tensors[0].element_bytes;
    if (count < 1 || count > LF_MAX_OPERANDS || !lf_known(bytes))
        return LF_UNKNOWN;
    return (count - 1) * bytes + (strstr(t->kernel.name->arguments, "ompare") ? 1 : bytes);
}

/* Of the result, and on ROCm of the first input if that is narrower. A copy's input is its second operand. */
static int64_t element_bytes(const lf_reading *t)
{
    const lf_tensor *tensors = t->operands.tensors;
    if (strstr(t->kernel.name->arguments, "ompare"))
        return 1;
    return t->on_amd && strcmp(t->operator_name, "aten::copy_") == 0
               ? lf_min(tensors[0].element_bytes, tensors[1].element_bytes)
               : tensors[0].element_bytes;
}

/* False for a kernel that the rule does not cover. */
static bool read_access(lf_reading *t, int64_t *per_thread)
{
    const lf_kernel_name *name = t->kernel.name;
    *per_thread = LF_UNKNOWN;
    if (strstr(name->qualified, "unrolled_")) {
        lf_reading_set(t, &ACCESS, "unrolled");
        *per_thread = lf_template_number(name->arguments, 2);
    } else if (!strstr(name->qualified, "vectorized_")) {
        if (lf_template_number(name->arguments, 0) != 128)
            return false;
        lf_reading_set(t, &ACCESS, "strided");
        *per_thread = lf_template_number(name->arguments, 1);
    }
    return true;
}

static void try_elementwise(lf_reading *t)
{
    int64_t per_thread;
    if (!read_access(t, &per_thread))
        return;
    lf_reading_set_count(t, &lf_per_thread, per_thread);
    if (strstr(t->kernel.name->qualified, "vectorized_")) {
        lf_reading_set_count(t, &OPERAND_BYTES, operand_bytes(t));
        lf_reading_set_count(t, &lf_element_bytes, element_bytes(t));
    }
    lf_reading_try(t, elementwise_length(t));
}

/* Some length gives any row of blocks, so this tests the block, and that the grid is flat. */
static void try_elementwise_launch(lf_reading *t)
{
    int64_t per_thread;
    if (!read_access(t, &per_thread))
        return;
    t->version = t->block.x == 64 && !strstr(t->kernel.name->arguments, "std::array<char") ? "1.10" : NULL;
    lf_reading_set_count(t, &lf_per_thread, 1);
    lf_reading_try(t, t->grid.x * t->block.x);
}

/* Reductions */

typedef struct reduction {
    int64_t inputs, outputs; /* inputs for each output */
    int64_t output_vector;
    bool inner;
} reduction;

static lf_status read_output_vector(lf_rule_run *run, reduction *r)
{
    r->output_vector = r->inner || r->outputs % 2 ? 1 : r->outputs % 4 ? 2 : 4;
    LF_TRY(lf_rule_optional_count(run, &OUTPUT_VECTOR, 1, r->inner ? 1 : 4, &r->output_vector));
    if (r->output_vector == 3 || r->outputs % r->output_vector != 0)
        return lf_fail(run->error, LF_ERROR_ARGUMENT,
                       "{setting:output-vector} must be 1, 2 or 4, and divide the " LF_N " outputs", r->outputs);
    if (!r->inner)
        lf_rule_step(run, "output_vec_size", r->output_vector, "%s",
                     lf_rule_text(run, &OUTPUT_VECTOR) ? "as given"
                                                       : "4, 2 or 1, as divides the outputs, if the input is aligned");
    return LF_OK;
}

static lf_status shape_reduction_block(lf_rule_run *run, const reduction *r, int64_t release)
{
    int64_t x = r->inner ? r->inputs : r->outputs / r->output_vector, input_vector;
    LF_TRY(lf_rule_count(run, &INPUT_VECTOR, 1, 16, &input_vector));
    const int64_t shortest_vectorized = release >= LF_RELEASE(2, lf_rule_on_amd(run) ? 9 : 10) ? 128 : 129;
    if (r->inner && release >= LF_RELEASE(2, 0) && r->inputs >= shortest_vectorized) {
        x /= input_vector;
        lf_rule_step(run, "input_vec_size", input_vector, "from 2.0, long rows are loaded this many at a time");
    }
    const int64_t most = (lf_rule_text(run, &COMPLEX_DOUBLE) ? 256 : 512) / r->output_vector;
    const int64_t width = lf_min(lf_power_of_two_below(x), most);
    const int64_t height =
        lf_min(lf_power_of_two_below(r->inner ? r->outputs : r->inputs), most / lf_min(width, lf_rule_warp_size(run)));
    run->launch.block = (lf_dim3){lf_min(width, most / height), height, 1};
    lf_rule_step(run, "block_height", height,
                 "the %s down to a power of two, leaving a warp's width in " LF_N " threads",
                 r->inner ? "outputs" : "inputs", most);
    lf_rule_step(run, "block_width", run->launch.block.x, "the %s down to a power of two, within what is left",
                 r->inner ? "inputs" : "outputs");
    return LF_OK;
}

static lf_status split_over_blocks(lf_rule_run *run, int64_t per_thread, int64_t release)
{
    int64_t slots;
    lf_dim3 *grid = &run->launch.grid;
    LF_TRY(lf_rule_thread_slots(run, lf_volume(run->launch.block), &slots));
    if (grid->x > slots)
        return LF_OK;
    const bool rocm = lf_rule_on_amd(run) && release >= LF_RELEASE(2, 11);
    const int64_t fewest = rocm ? 128 : 16;
    grid->y =
        lf_max(lf_min(lf_ceil_div(slots, grid->x), lf_ceil_div(per_thread, fewest)), lf_ceil_div(per_thread, 256));
    if (rocm && grid->y > 1)
        grid->y = lf_max(grid->y, 64);
    lf_rule_step(run, "ctas_per_output", grid->y,
                 "towards the " LF_N " blocks that the thread slots hold, with " LF_N
                 " to 256 values for each thread%s",
                 slots, fewest, rocm ? "; on ROCm 1, or at least 64" : "");
    return LF_OK;
}

static lf_status decide_reduction(lf_rule_run *run)
{
    int64_t length, release, accumulator_bytes;
    reduction r = {.inner = !lf_rule_text(run, &OUTER)};
    LF_TRY(read_release(run, &release));
    LF_TRY(lf_rule_rows(run, &length, &r.inputs, &r.outputs));
    LF_TRY(lf_rule_count(run, &ACCUMULATOR_BYTES, 1, 1024, &accumulator_bytes));
    LF_TRY(read_output_vector(run, &r));
    LF_TRY(shape_reduction_block(run, &r, release));

    const lf_dim3 block = run->launch.block;
    int64_t threads_per_output = r.inner ? block.x : 1, outputs_per_block = r.inner ? 1 : block.x;
    const bool split = lf_ceil_div(r.inputs, threads_per_output) >= lf_min(16 * block.y, 256);
    if (split && lf_rule_on_amd(run) && release >= LF_RELEASE(2, 6) && release <= LF_RELEASE(2, 10))
        return lf_fail(run->error, LF_ERROR_ARGUMENT,
                       "ROCm builds of 2.6 to 2.10 split so long a reduction by rules that are not modelled: give "
                       "another {setting:version}");
    *(split ? &threads_per_output : &outputs_per_block) *= block.y;
    const int64_t per_thread = lf_ceil_div(r.inputs, threads_per_output);
    run->launch.grid = lf_shape_1d(lf_ceil_div(r.outputs / r.output_vector, outputs_per_block));
    lf_rule_step(run, "values_per_thread", per_thread, "the block's rows %s",
                 split ? "share each output, which is long" : "take different outputs");
    lf_rule_step(run, "grid_x", run->launch.grid.x, LF_N " / " LF_N " outputs for each block, rounded up", r.outputs,
                 outputs_per_block * r.output_vector);
    if (split && per_thread >= 256)
        LF_TRY(split_over_blocks(run, per_thread, release));
    if (split || (r.inner && block.x > lf_rule_warp_size(run))) {
        run->launch.dynamic_smem = accumulator_bytes * lf_volume(block) * r.output_vector;
        lf_rule_step(run, "dynamic_smem", run->launch.dynamic_smem,
                     "the threads' partial results; traces add 16 static bytes");
    }
    run->work = (lf_workload){length, LF_UNKNOWN, true};
    run->sketch.job = LF_JOB_REDUCE;
    return LF_OK;
}

static void try_axes(lf_reading *t, unsigned axes, int64_t input_vector)
{
    const lf_tensor *input = &t->operands.in_memory_order;
    int64_t row = 1;
    for (int from_end = 0; from_end < input->rank; from_end++)
        if (axes >> from_end & 1)
            row *= input->extents[input->rank - 1 - from_end];
    const int64_t output_vector = lf_template_number(t->kernel.name->arguments, 1);
    if (output_vector > 1 && (axes & 1 || input->elements / row % output_vector != 0))
        return;
    lf_reading_set_count(t, &lf_row_length, row);
    lf_reading_set_count(t, &INPUT_VECTOR, input_vector);
    if (!(axes & 1)) {
        lf_reading_set(t, &OUTER, "");
        lf_reading_set_count(t, &OUTPUT_VECTOR, output_vector);
    }
    if (strstr(t->kernel.name->arguments, "ReduceOp<c10::complex<double"))
        lf_reading_set(t, &COMPLEX_DOUBLE, "");
    lf_reading_try(t, input->elements);
}

/* The axes that were reduced are not among the shapes, so each set of them is tried. Bit 0 is the fastest. */
static void try_reduction(lf_reading *t)
{
    const lf_tensor *input = &t->operands.in_memory_order;
    if (input->elements == 0)
        return;
    const bool welford = strstr(t->kernel.name->arguments, "Welford");
    for (unsigned axes = 1; !t->matched && axes < 1U << lf_max(input->rank, 1); axes++) {
        const bool one_run = (axes & (axes + 1)) == 0;
        try_axes(t, axes, one_run && !welford ? 4 : 1);
        /* From 2.7 an operator may choose another width, which its kernel's name does not always show. */
        if (one_run && !t->matched && (welford || input->element_bytes == 2))
            try_axes(t, axes, welford ? 2 : 8);
    }
}

/* The least outputs that need this grid, with as many inputs as give each thread `per_thread`, or 0 for no split. */
static void try_reduction_shape(lf_reading *t, bool inner, int64_t per_thread)
{
    const int64_t vector = lf_template_number(t->kernel.name->arguments, 1);
    if (vector < 1 || vector > 4 || (inner && vector > 1))
        return;
    const int64_t along = inner ? t->block.x : t->block.y, across = inner ? t->block.y : t->block.x;
    const int64_t threads = along * across;
    const int64_t per_block = per_thread == 0 ? (inner ? across : threads) : inner ? 1 : across;
    const int64_t outputs = t->grid.x > 1 ? (t->grid.x - 1) * per_block + 1 : lf_min(across, per_block);
    lf_reading_set_count(t, &INPUT_VECTOR, 1);
    if (!inner) {
        lf_reading_set(t, &OUTER, "");
        lf_reading_set_count(t, &OUTPUT_VECTOR, vector);
    }
    if (strstr(t->kernel.name->arguments, "ReduceOp<c10::complex<double"))
        lf_reading_set(t, &COMPLEX_DOUBLE, "");
    lf_reading_try_rows(t, outputs * vector, per_thread == 0 ? along : per_thread * (inner ? threads : along));
}

static void try_reduction_launch(lf_reading *t)
{
    const int64_t splits = t->grid.y, loads[] = {0, 255, 16 * splits, 128 * splits, 256 * splits};
    for (size_t i = 0; i < 2 * LF_COUNT(loads) && !t->matched; i++)
        try_reduction_shape(t, i % 2 == 0, loads[i / 2]);
    /* The versions for ROCm differ in their splits, and some are not modelled. */
    t->refused |= splits > 1 && t->on_amd;
}

/* Softmax */

static void softmax_by_warps(lf_rule_run *run, int64_t row, int64_t rows)
{
    const int64_t padded = lf_power_of_two_above(row), width = lf_min(padded, 32), height = 128 / width;
    const int64_t per_block = height * (padded <= 128 ? 2 : 1), grid = lf_ceil_div(rows, per_block);
    lf_rule_step(run, "next_power_of_two", padded, "the row fits in the registers of one warp, or of part of one");
    lf_rule_step(run, "batches_per_block", per_block, "128 threads / " LF_N " for a row, doubled for rows of up to 128",
                 width);
    lf_rule_step(run, "grid", grid, LF_N " / " LF_N ", rounded up", rows, per_block);
    lf_rule_loop(run, row * rows, grid, width);
    run->launch.block.y = height;
    run->work.grid_stride = false;
    run->sketch.per_thread = padded / width * per_block / height;
}

static void softmax_by_blocks(lf_rule_run *run, int64_t row, int64_t rows, bool backward)
{
    const int64_t bytes = run->sketch.element_bytes;
    const int64_t block = backward ? lf_max(32, lf_power_of_two_above(lf_min(row * bytes / 16, 1024) / 2))
                                   : lf_round_up(lf_min(row, 1024), 32);
    lf_rule_step(run, "block", block, "%s; read at commit 000cace5, and releases may differ",
                 backward ? "half the row's 16-byte loads, up to a power of two, from 32 to 512"
                          : "the row in whole warps, up to 1024, with shared memory that is not modelled");
    lf_rule_by_rows(run, rows, row, lf_shape_1d(block));
    run->launch.dynamic_smem = backward ? block * lf_max(bytes, 4) : 0;
}

static lf_status decide_softmax(lf_rule_run *run)
{
    int64_t length, row, rows, release;
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_NVIDIA));
    LF_TRY(read_release(run, &release));
    LF_TRY(lf_rule_count(run, &lf_row_length, 1, LF_MAX_LENGTH, &row));
    LF_TRY(lf_rule_rows(run, &length, &row, &rows));
    LF_TRY(lf_rule_element_bytes(run));
    const bool backward = lf_rule_text(run, &BACKWARD);
    const int64_t longest = !backward && release >= LF_RELEASE(2, 7) ? 2048 : 1024;
    if (row <= longest && row * run->sketch.element_bytes <= 4 * longest)
        softmax_by_warps(run, row, rows);
    else
        softmax_by_blocks(run, row, rows, backward);
    return LF_OK;
}

/* The kernels for long rows are known from one development commit only. */
static void try_softmax(lf_reading *t)
{
    const lf_tensor *input = &t->operands.tensors[0];
    if (!strstr(t->kernel.name->qualified, "softmax_warp_") || input->rank == 0)
        return;
    int last = input->rank - 1;
    while (last > 0 && input->extents[last] == 1 && lf_template_number(t->kernel.name->arguments, 3) != 0)
        last--;
    lf_reading_set_count(t, &lf_row_length, input->extents[last]);
    lf_reading_set_count(t, &lf_element_bytes, input->element_bytes);
    if (lf_ends_with(t->kernel.name->qualified, "backward"))
        lf_reading_set(t, &BACKWARD, "");
    lf_reading_try(t, input->elements);
}

/* The name has the logarithm of the padded row. */
static void try_softmax_launch(lf_reading *t)
{
    const int64_t log = lf_template_number(t->kernel.name->arguments, 3);
    if (!strstr(t->kernel.name->qualified, "softmax_warp_") || log < 0 || log > 11)
        return;
    const int64_t row = INT64_C(1) << log;
    lf_reading_try_rows(t, t->grid.x * t->block.y * (row <= 128 ? 2 : 1), row);
}

/* The rest */

static lf_status decide_random(lf_rule_run *run)
{
    int64_t length, slots;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_thread_slots(run, 256, &slots));
    lf_rule_step(run, "block", 256, "fixed");
    lf_rule_cover(run, length, 256, 1);
    lf_rule_cap_grid(run, slots, "the blocks that the thread slots hold, whatever the registers allow");
    run->sketch.job = LF_JOB_FILL;
    return LF_OK;
}

static void try_random(lf_reading *t)
{
    lf_reading_try(t, t->operands.tensors[0].elements);
}

static void try_random_launch(lf_reading *t)
{
    lf_reading_try(t, t->grid.x * t->block.x);
}

static lf_status decide_get_blocks(lf_rule_run *run)
{
    int64_t length, block = 1024;
    LF_TRY(lf_rule_positive_length(run, &length));
    LF_TRY(lf_rule_optional_count(run, &lf_given_block, 1, LF_MAX_FACTOR, &block));
    lf_rule_step(run, "block", block, "1024 unless the caller passes another");
    lf_rule_cover(run, length, block, 1);
    return LF_OK;
}

/* Nsight Compute can drop a name's namespaces, in whole or in part. */
const lf_library_rule lf_pytorch_rules[] = {
    {
        {"pytorch-elementwise", "PyTorch", "pointwise operators, copies and fills", VERSIONS, TRACED,
         LF_INPUTS(&VERSION, &ACCESS, &lf_element_bytes, &OPERAND_BYTES, &CONVERTS, &lf_per_thread), "elements"},
        .decide = decide_elementwise,
        .replay = lf_replay_operators,
        .try_operands = try_elementwise,
        .try_launch = try_elementwise_launch,
        .kernels = "*vectorized_elementwise_kernel *unrolled_elementwise_kernel *native::elementwise_kernel "
                   "at::elementwise_kernel elementwise_kernel<gpu_kernel_impl *elementwise_kernel_manual_unroll",
    },
    {
        {"pytorch-reduce", "PyTorch", "sum, mean, max and the like", VERSIONS, TRACED,
         LF_INPUTS(&VERSION, &lf_row_length, &OUTER, &OUTPUT_VECTOR, &INPUT_VECTOR, &ACCUMULATOR_BYTES,
                   &COMPLEX_DOUBLE),
         "elements"},
        .decide = decide_reduction,
        .replay = lf_replay_operators,
        .try_operands = try_reduction,
        .try_launch = try_reduction_launch,
        .kernels = "*reduce_kernel<ReduceOp<MeanOps *reduce_kernel<ReduceOp<func_wrapper_t *native::reduce_kernel "
                   "at::reduce_kernel",
    },
    {
        {"pytorch-softmax", "PyTorch", "softmax over the last dimension", VERSIONS,
         "source, and real traces for short rows", LF_INPUTS(&VERSION, &lf_row_length, &lf_element_bytes, &BACKWARD),
         "elements"},
        .decide = decide_softmax,
        .replay = lf_replay_operators,
        .try_operands = try_softmax,
        .try_launch = try_softmax_launch,
        .kernels = "*softmax_warp_forward *softmax_warp_backward *cunn_SoftMaxForward* *cunn_SoftMaxBackward",
    },
    {
        {"pytorch-random", "PyTorch", "rand, randn and the like", VERSIONS, TRACED, LF_NO_INPUTS, "elements"},
        .decide = decide_random,
        .replay = lf_replay_operators,
        .try_operands = try_random,
        .try_launch = try_random_launch,
        .kernels = "*distribution_elementwise_grid_stride_kernel",
        .block = {256, 1, 1},
    },
    {
        {"pytorch-get-blocks", "PyTorch", "GET_BLOCKS, in im2col and many extensions", VERSIONS, LF_SOURCE_ONLY,
         LF_INPUTS(&lf_given_block), "elements"},
        .decide = decide_get_blocks,
    },
    {.decide = NULL},
};
