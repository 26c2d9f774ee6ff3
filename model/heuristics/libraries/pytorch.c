/* PyTorch's launches: CUDALoops.cuh, Reduce.cuh, DistributionTemplates.h, PersistentSoftmax.cuh, SoftMax.cu and
 * KernelUtils.h. */
#include <string.h>

#include "model/heuristics/libraries/pytorch/operators.h"

#define VERSIONS "1.9 to 2.13"
#define TRACED "source and real traces"

static const lf_heuristic_input VERSION = {"version", "VERSION", "PyTorch's version", "2.13"};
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
    return lf_rule_release(run, &VERSION, LF_RELEASE(1, 9), LF_RELEASE(2, 13), release);
}

/* Elementwise operators */

enum {
    VECTORIZED,
    UNROLLED,
    STRIDED
};

static int64_t vectorized_work(int64_t release, int64_t operand_bytes)
{
    if (release < LF_RELEASE(2, 6))
        return 4;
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
    if (rocm && release >= LF_RELEASE(2, 6) && !given)
        return lf_fail(
            run->error, LF_ERROR_ARGUMENT,
            "from 2.6, ROCm builds vary a thread's elements by type and GPU: give {setting:per-thread}, or an "
            "earlier {setting:version}");

    int64_t per_thread = access == VECTORIZED ? vectorized_work(release, operand_bytes) : 4;
    if (access == STRIDED && run->sketch.element_bytes >= 4 && !lf_rule_text(run, &CONVERTS))
        per_thread = 2;
    LF_TRY(lf_rule_optional_count(run, &lf_per_thread, 1, LF_MAX_FACTOR, &per_thread));
    const int64_t block = rocm ? 256 : early ? 64 : 128;
    static const char *const reasons[] = {
        [VECTORIZED] = "4 up to 2.5, then by the operands' bytes; the number in the kernel's name is the load width",
        [UNROLLED] = "4, unless from 2.6 the kernel's name has another as its third argument",
        [STRIDED] = "2 for a result of four bytes or more with nothing converted, and otherwise 4",
    };
    lf_rule_step(run, "block", block, "%s", rocm ? "fixed in ROCm builds" : "64 up to 1.10, and 128 since");
    lf_rule_step(run, "thread_work_size", per_thread, "%s", given ? "as given" : reasons[access]);
    lf_rule_cover(run, length, block, per_thread);
    return LF_OK;
}

static int64_t elementwise_length(const lf_operator_replay *t)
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
static int64_t operand_bytes(const lf_operator_replay *t)
{
    const char *pointers = strstr(t->kernel.name->arguments, "rray<char");
    const int64_t count = pointers ? lf_template_number(strchr(pointers, '<'), 1) : LF_UNKNOWN;
    const int64_t bytes = t->operands.tensors[0].element_bytes;
    if (count < 1 || count > LF_MAX_OPERANDS || !lf_known(bytes))
        return LF_UNKNOWN;
    return (count - 1) * bytes + (strstr(t->kernel.name->arguments, "ompare") ? 1 : bytes);
}

static void try_elementwise(lf_operator_replay *t)
{
    const char *arguments = t->kernel.name->arguments;
    if (strstr(t->kernel.name->qualified, "vectorized_")) {
        lf_operator_set_count(t, &OPERAND_BYTES, operand_bytes(t));
    } else if (strstr(t->kernel.name->qualified, "unrolled_")) {
        lf_operator_set(t, &ACCESS, "unrolled");
        lf_operator_set_count(t, &lf_per_thread, lf_template_number(arguments, 2));
    } else if (lf_template_number(arguments, 0) == 128) {
        lf_operator_set(t, &ACCESS, "strided");
        lf_operator_set_count(t, &lf_per_thread, lf_template_number(arguments, 1));
    } else {
        return;
    }
    lf_operator_try(t, elementwise_length(t));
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
    if (r->inner && release >= LF_RELEASE(2, 0) && r->inputs >= (release >= LF_RELEASE(2, 10) ? 128 : 129)) {
        x /= input_vector;
        lf_rule_step(run, "input_vec_size", input_vector, "from 2.0, long rows are loaded this many at a time");
    }
    const int64_t most = (lf_rule_text(run, &COMPLEX_DOUBLE) ? 256 : 512) / r->output_vector;
    const int64_t width = lf_min(lf_power_of_two_below(x), most);
    const int64_t height = lf_min(lf_power_of_two_below(r->inner ? r->outputs : r->inputs), most / lf_min(width, 32));
    run->launch.block = (lf_dim3){lf_min(width, most / height), height, 1};
    lf_rule_step(run, "block_height", height,
                 "the %s down to a power of two, leaving a warp's width in " LF_N " threads",
                 r->inner ? "outputs" : "inputs", most);
    lf_rule_step(run, "block_width", run->launch.block.x, "the %s down to a power of two, within what is left",
                 r->inner ? "inputs" : "outputs");
    return LF_OK;
}

static lf_status split_over_blocks(lf_rule_run *run, int64_t per_thread)
{
    int64_t slots;
    lf_dim3 *grid = &run->launch.grid;
    LF_TRY(lf_rule_thread_slots(run, lf_volume(run->launch.block), &slots));
    if (grid->x > slots)
        return LF_OK;
    grid->y = lf_max(lf_min(lf_ceil_div(slots, grid->x), lf_ceil_div(per_thread, 16)), lf_ceil_div(per_thread, 256));
    lf_rule_step(run, "ctas_per_output", grid->y,
                 "towards the " LF_N " blocks that the thread slots hold, with 16 to 256 values for each thread",
                 slots);
    return LF_OK;
}

static lf_status decide_reduction(lf_rule_run *run)
{
    int64_t length, release, accumulator_bytes;
    reduction r = {.inner = !lf_rule_text(run, &OUTER)};
    LF_TRY(read_release(run, &release));
    if (lf_rule_on_amd(run) && release >= LF_RELEASE(2, 6))
        return lf_fail(run->error, LF_ERROR_ARGUMENT,
                       "from 2.6, ROCm builds add rules that are not modelled: give an earlier {setting:version}");
    LF_TRY(lf_rule_rows(run, &length, &r.inputs, &r.outputs));
    LF_TRY(lf_rule_count(run, &ACCUMULATOR_BYTES, 1, 1024, &accumulator_bytes));
    LF_TRY(read_output_vector(run, &r));
    LF_TRY(shape_reduction_block(run, &r, release));

    const lf_dim3 block = run->launch.block;
    int64_t threads_per_output = r.inner ? block.x : 1, outputs_per_block = r.inner ? 1 : block.x;
    const bool split = lf_ceil_div(r.inputs, threads_per_output) >= lf_min(16 * block.y, 256);
    *(split ? &threads_per_output : &outputs_per_block) *= block.y;
    const int64_t per_thread = lf_ceil_div(r.inputs, threads_per_output);
    run->launch.grid = lf_shape_1d(lf_ceil_div(r.outputs / r.output_vector, outputs_per_block));
    lf_rule_step(run, "values_per_thread", per_thread, "the block's rows %s",
                 split ? "share each output, which is long" : "take different outputs");
    lf_rule_step(run, "grid_x", run->launch.grid.x, LF_N " / " LF_N " outputs for each block, rounded up", r.outputs,
                 outputs_per_block * r.output_vector);
    if (split && per_thread >= 256)
        LF_TRY(split_over_blocks(run, per_thread));
    if (split || (r.inner && block.x > 32)) {
        run->launch.dynamic_smem = accumulator_bytes * lf_volume(block) * r.output_vector;
        lf_rule_step(run, "dynamic_smem", run->launch.dynamic_smem,
                     "the threads' partial results; traces add 16 static bytes");
    }
    run->work = (lf_workload){length, LF_UNKNOWN, true};
    run->sketch.job = LF_JOB_REDUCE;
    return LF_OK;
}

static void try_axes(lf_operator_replay *t, unsigned axes, int64_t input_vector)
{
    const lf_tensor *input = &t->operands.in_memory_order;
    int64_t row = 1;
    for (int from_end = 0; from_end < input->rank; from_end++)
        if (axes >> from_end & 1)
            row *= input->extents[input->rank - 1 - from_end];
    const int64_t output_vector = lf_template_number(t->kernel.name->arguments, 1);
    if (output_vector > 1 && (axes & 1 || input->elements / row % output_vector != 0))
        return;
    lf_operator_set_count(t, &lf_row_length, row);
    lf_operator_set_count(t, &INPUT_VECTOR, input_vector);
    if (!(axes & 1)) {
        lf_operator_set(t, &OUTER, "");
        lf_operator_set_count(t, &OUTPUT_VECTOR, output_vector);
    }
    if (strstr(t->kernel.name->arguments, "ReduceOp<c10::complex<double"))
        lf_operator_set(t, &COMPLEX_DOUBLE, "");
    lf_operator_try(t, input->elements);
}

/* The axes that were reduced are not among the shapes, so each set of them is tried. Bit 0 is the fastest. */
static void try_reduction(lf_operator_replay *t)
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
    lf_rule_step(run, "grid", rows, "a block for each row");
    lf_rule_loop(run, row * rows, rows, block);
    run->work.row_length = row;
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
static void try_softmax(lf_operator_replay *t)
{
    const lf_tensor *input = &t->operands.tensors[0];
    if (!strstr(t->kernel.name->qualified, "softmax_warp_") || input->rank == 0)
        return;
    int last = input->rank - 1;
    while (last > 0 && input->extents[last] == 1 && lf_template_number(t->kernel.name->arguments, 3) != 0)
        last--;
    lf_operator_set_count(t, &lf_row_length, input->extents[last]);
    lf_operator_set_count(t, &lf_element_bytes, input->element_bytes);
    if (lf_ends_with(t->kernel.name->qualified, "backward"))
        lf_operator_set(t, &BACKWARD, "");
    lf_operator_try(t, input->elements);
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

static void try_random(lf_operator_replay *t)
{
    lf_operator_try(t, t->operands.tensors[0].elements);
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
        .kernels = "*vectorized_elementwise_kernel *unrolled_elementwise_kernel *native::elementwise_kernel "
                   "at::elementwise_kernel elementwise_kernel<gpu_kernel_impl",
    },
    {
        {"pytorch-reduce", "PyTorch", "sum, mean, max and the like", VERSIONS, TRACED,
         LF_INPUTS(&VERSION, &lf_row_length, &OUTER, &OUTPUT_VECTOR, &INPUT_VECTOR, &ACCUMULATOR_BYTES,
                   &COMPLEX_DOUBLE),
         "elements"},
        .decide = decide_reduction,
        .replay = lf_replay_operators,
        .try_operands = try_reduction,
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
        .kernels = "*softmax_warp_forward *softmax_warp_backward *cunn_SoftMaxForward* *cunn_SoftMaxBackward",
    },
    {
        {"pytorch-random", "PyTorch", "rand, randn and the like", VERSIONS, TRACED, LF_NO_INPUTS, "elements"},
        .decide = decide_random,
        .replay = lf_replay_operators,
        .try_operands = try_random,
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
