/*
 * What each array holds. Compilers move floats as plain bits, so values that are copies of each other form a class,
 * which takes its type from any arithmetic on a member. Integers are told apart by what they go into.
 */
#include "analysis/flow/flow.h"

typedef struct classes {
    int32_t *parents;
    lf_content *types; /* by root; LF_CONTENT_BITS where no member is a floating-point number */
} classes;

static int32_t root_of(const classes *c, int32_t value)
{
    while (c->parents[value] != value)
        value = c->parents[value] = c->parents[c->parents[value]];
    return value;
}

static void give_type(const classes *c, int32_t value, lf_content type)
{
    lf_content *known = &c->types[root_of(c, value)];
    *known = *known ? *known : type;
}

static void unite(const lf_flow *flow, const classes *c, int32_t a, int32_t b)
{
    if (a == lf_no_value(flow) || b == lf_no_value(flow))
        return;
    give_type(c, b, c->types[root_of(c, a)]);
    c->parents[root_of(c, a)] = root_of(c, b);
}

static lf_content real_content(lf_ptx_type type)
{
    if (type.kind == 'f')
        return type.bits == 64 && !type.paired ? LF_CONTENT_DOUBLE : LF_CONTENT_FLOAT;
    return type.kind == 'h' ? LF_CONTENT_HALF : type.kind == 'g' ? LF_CONTENT_BFLOAT : LF_CONTENT_BITS;
}

static int32_t held_at(const lf_flow *flow, const lf_provenance *address)
{
    const lf_ptx_space space = address->variable ? flow->program.variables[address->variable - 1]->declared.space : 0;
    return space == LF_SPACE_SHARED || space == LF_SPACE_LOCAL ? lf_held_value(flow, address->variable - 1)
                                                               : lf_no_value(flow);
}

/* The value that an element of an access brings or takes. */
static int32_t element_value(const lf_flow *flow, int32_t index, int32_t element)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    if (instruction->op == LF_OP_COPY)
        return held_at(flow, &flow->origins[lf_input_value(flow, index, 0)]);
    if (instruction->op != LF_OP_LOAD)
        return lf_input_value(flow, index, 1 + element);
    return element < instruction->result_count ? flow->values[index][element] : lf_no_value(flow);
}

static void classify(const lf_flow *flow, const classes *c, int32_t index)
{
    const lf_ptx_instruction *instruction = lf_instruction(flow, index);
    const int32_t *values = flow->values[index];
    const int32_t results = instruction->result_count, inputs = instruction->input_count;
    const lf_ptx_op op = instruction->op;
    if (flow->sites[index]) {
        for (int32_t i = 0; i < instruction->vector; i++) {
            give_type(c, element_value(flow, index, i), real_content(instruction->type));
            unite(flow, c, element_value(flow, index, i), held_at(flow, &flow->sites[index]->address));
        }
        return;
    }
    /* A 16-bit number beside zeros is a bfloat16 on its way to a float, and no copy. */
    const bool widens = inputs > 1 && instruction->inputs[0].kind == LF_OPERAND_CONSTANT;
    const int32_t copied = op == LF_OP_MOV && !widens ? inputs : op == LF_OP_SELP ? 2 : op == LF_OP_SHUFFLE;
    for (int32_t i = 0; i < (op == LF_OP_MOV ? results : lf_min(results, 1)); i++) {
        for (int32_t k = 0; k < copied; k++)
            unite(flow, c, values[i], lf_input_value(flow, index, k));
        if (op != LF_OP_SETP)
            give_type(c, values[i], real_content(instruction->type));
    }
    for (int32_t k = 0; k < inputs; k++)
        give_type(c, values[results + k], real_content(instruction->source_type));
}

static lf_content content_of(const lf_flow *flow, const classes *c, int32_t value, lf_ptx_type type)
{
    const uint32_t uses = flow->uses[value];
    const lf_content real = value == lf_no_value(flow) ? LF_CONTENT_BITS : c->types[root_of(c, value)];
    if (lf_ptx_is_real(type))
        return real_content(type);
    if (uses & LF_USE_AS_REAL || !(uses & (LF_USE_ADDRESS | LF_USE_LOOP))) {
        if (real)
            return real;
        return uses & LF_USE_AS_REAL ? LF_CONTENT_PACKED : uses & LF_USE_COMPARED ? LF_CONTENT_KEY : LF_CONTENT_BITS;
    }
    return uses & LF_USE_BASE && type.bits == 64 ? LF_CONTENT_POINTER
           : uses & LF_USE_LOOP                  ? LF_CONTENT_COUNT
                                                 : LF_CONTENT_INDEX;
}

/* The most demanding content of each kind that any load expects of one array. */
typedef struct array {
    lf_content integer, real;
} array;

static array *array_of(lf_arena *arena, lf_map *arrays, const lf_site *site)
{
    const uint64_t key[] = {site->address.bases, (uint64_t)site->address.variable};
    if (!lf_map_get(arrays, key, sizeof key))
        lf_map_put(arena, arrays, key, sizeof key, lf_arena_alloc(arena, 1, sizeof(array)));
    return lf_map_get(arrays, key, sizeof key);
}

/* Two launches may read one element by different instructions, and must find the same in it. */
static void reconcile(lf_arena *arena, const lf_flow *flow)
{
    lf_map arrays = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t i = 0; i < flow->program.instruction_count; i++) {
            lf_site *site = flow->sites[i];
            array *all = site && lf_instruction(flow, i)->op != LF_OP_STORE ? array_of(arena, &arrays, site) : NULL;
            for (int32_t k = 0; all && k < lf_instruction(flow, i)->vector; k++) {
                lf_content *own = &site->contents[k];
                lf_content *shared = *own >= LF_CONTENT_HALF ? &all->real : &all->integer;
                if (pass == 0 && *own != LF_CONTENT_POINTER && *own > *shared)
                    *shared = *own;
                else if (pass == 1 && *own < LF_CONTENT_POINTER)
                    *own = *own <= LF_CONTENT_PACKED && all->real ? all->real : all->integer;
            }
        }
    }
}

void lf_infer_contents(lf_arena *arena, lf_flow *flow)
{
    const classes c = {lf_arena_alloc(arena, (size_t)flow->value_count, sizeof *c.parents),
                       lf_arena_alloc(arena, (size_t)flow->value_count, sizeof *c.types)};
    if (!c.parents || !c.types)
        return;
    for (int32_t i = 0; i < flow->value_count; i++)
        c.parents[i] = i;
    for (int32_t i = 0; i < flow->value_count; i++)
        if (flow->merges[i])
            unite(flow, &c, i, flow->merges[i]);
    for (int32_t i = 0; i < flow->program.instruction_count; i++)
        classify(flow, &c, i);
    for (int32_t i = 0; i < flow->program.instruction_count; i++) {
        const lf_ptx_instruction *instruction = lf_instruction(flow, i);
        for (int32_t k = 0; flow->sites[i] && k < instruction->vector; k++) {
            const int32_t value = element_value(flow, i, k);
            lf_slot *slot = lf_slot_read(flow, i, k);
            flow->sites[i]->contents[k] = content_of(flow, &c, value, instruction->type);
            if (slot) {
                slot->content =
                    slot->content > flow->sites[i]->contents[k] ? slot->content : flow->sites[i]->contents[k];
                slot->uses |= flow->uses[value];
            }
        }
    }
    reconcile(arena, flow);
}
