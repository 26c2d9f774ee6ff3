/*
 * Cooperative groups read all three axes of threadIdx and blockIdx, whatever the launch, but only to number the threads
 * or to elect the first. Such code works with any shape, so those reads must not pass for a 3-D kernel.
 */
#include "analysis/flow/flow.h"

/* Stand-ins for the extents, so that a coefficient shows which of them it is a product of. */
static const uint64_t extents[3] = {1009, 1013, 1019};

/* What a register holds, as far as one kind of index goes. */
typedef struct form {
    uint64_t along[3]; /* the coefficient of each axis in a sum */
    uint64_t extent;   /* its value if it is a product of extents, or 0 */
} form;

typedef struct rank_tracer {
    form *registers;
    bool used[3]; /* in some other way */
} rank_tracer;

static form form_of(const rank_tracer *t, const lf_ptx_instruction *instruction, int32_t input)
{
    const bool present = input < instruction->input_count && instruction->inputs[input].kind == LF_OPERAND_REGISTER;
    return present ? t->registers[instruction->inputs[input].index] : (form){{0}, 0};
}

static void use(rank_tracer *t, form f)
{
    for (int axis = 0; axis < 3; axis++)
        t->used[axis] |= f.along[axis] != 0;
}

/* a + factor * b. Once that is x + extent.x * (y + extent.y * z), it is as good as x. */
static form sum(form a, uint64_t factor, form b)
{
    form f = {{0}, 0};
    for (int axis = 0; axis < 3; axis++)
        f.along[axis] = a.along[axis] + factor * b.along[axis];
    if (f.along[1] == f.along[0] * extents[0] && f.along[2] == f.along[1] * extents[1])
        f.along[1] = f.along[2] = 0;
    return f;
}

static form product(rank_tracer *t, form a, form b)
{
    form f = {.extent = a.extent * b.extent};
    if (a.extent || b.extent) {
        for (int axis = 0; axis < 3; axis++)
            f.along[axis] = a.extent ? a.extent * b.along[axis] : b.extent * a.along[axis];
    } else {
        use(t, a);
        use(t, b);
    }
    return f;
}

static form trace(rank_tracer *t, const lf_ptx_instruction *instruction)
{
    const form none = {{0}, 0}, a = form_of(t, instruction, 0), b = form_of(t, instruction, 1);
    const lf_ptx_op op = instruction->op;
    if ((op == LF_OP_MOV || op == LF_OP_CVT) && instruction->input_count == 1)
        return a;
    if (op == LF_OP_ADD || op == LF_OP_OR || op == LF_OP_SUB)
        return sum(a, op == LF_OP_SUB ? UINT64_MAX : 1, b);
    if (op == LF_OP_NEG)
        return sum(none, UINT64_MAX, a);
    if (op == LF_OP_MUL)
        return product(t, a, b);
    if (op == LF_OP_MAD)
        return sum(product(t, a, b), 1, form_of(t, instruction, 2));
    if (op == LF_OP_SETP) {
        const form gap = sum(a, UINT64_MAX, b);
        const bool elects = gap.along[0] == gap.along[1] && gap.along[1] == gap.along[2]; /* x + y + z == 0 */
        use(t, elects ? none : gap);
        return none;
    }
    for (int32_t i = 0; i < instruction->input_count; i++)
        use(t, form_of(t, instruction, i));
    return none;
}

static void ignore_axes(lf_arena *arena, const lf_ptx_program *program, int index, int extent, bool reads[3])
{
    if (!reads[2])
        return;
    rank_tracer t = {.registers = lf_arena_alloc(arena, (size_t)program->register_count, sizeof(form))};
    if (!t.registers)
        return;
    for (int axis = 0; axis < 3; axis++) {
        t.registers[index + axis].along[axis] = 1;
        t.registers[extent + axis].extent = extents[axis];
    }
    for (int pass = 0; pass < 2; pass++) { /* a use may stand before its definition in the text */
        for (int32_t i = 0; i < program->instruction_count; i++) {
            const lf_ptx_instruction *instruction = program->instructions[i];
            const form f = trace(&t, instruction);
            for (const lf_ptx_operand *to = instruction->results; to < instruction->inputs; to++)
                if (to->kind == LF_OPERAND_REGISTER)
                    t.registers[to->index] = f;
        }
    }
    for (int axis = 2; axis > 0 && !t.used[axis]; axis--)
        reads[axis] = false;
}

void lf_ignore_ranked_axes(lf_arena *arena, lf_flow *flow)
{
    ignore_axes(arena, &flow->program, LF_SPECIAL_THREAD, LF_SPECIAL_BLOCK_SIZE, flow->reads_thread);
    ignore_axes(arena, &flow->program, LF_SPECIAL_BLOCK, LF_SPECIAL_GRID_SIZE, flow->reads_block);
}
