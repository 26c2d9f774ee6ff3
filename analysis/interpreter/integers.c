/* Integers and bits. */
#include "analysis/interpreter/arithmetic.h"

__extension__ typedef unsigned __int128 wide;

static uint64_t shift_left(uint64_t value, uint64_t count)
{
    return count < 64 ? value << count : 0;
}

static uint64_t shift_right(lf_ptx_type type, uint64_t value, uint64_t count)
{
    if (type.kind == 's')
        return (uint64_t)((int64_t)value >> (count < 63 ? count : 63));
    return count < 64 ? value >> count : 0;
}

static uint64_t ones(uint64_t count)
{
    return ~shift_left(UINT64_MAX, count);
}

static uint64_t product(const lf_ptx_instruction *instruction, uint64_t a, uint64_t b)
{
    const lf_ptx_type type = instruction->type, narrow = {type.kind, false, 24};
    const bool high = instruction->suffixes & LF_PTX_HIGH;
    if (instruction->suffixes & LF_PTX_24_BITS)
        return shift_right(type, lf_extend(a, narrow) * lf_extend(b, narrow), high ? 16 : 0);
    const wide whole = type.kind == 's' ? (wide)(int64_t)a * (wide)(int64_t)b : (wide)a * b;
    return (uint64_t)(whole >> (high ? type.bits : 0));
}

/*
 * A difference adds the complement, so its carry is set when there is no borrow. The ISA says the opposite, which only
 * shows where sums and differences share a carry. NVIDIA's own division of 128-bit numbers does that, and needs this.
 */
static uint64_t sum(const lf_ptx_instruction *instruction, uint64_t a, uint64_t b, uint32_t *carry)
{
    const int32_t bits = instruction->type.bits;
    const bool subtracts = instruction->op == LF_OP_SUB;
    const uint32_t in = instruction->suffixes & LF_PTX_CARRY_IN ? *carry : subtracts;
    const uint64_t added = subtracts ? ~b : b;
    if (instruction->suffixes & LF_PTX_CARRY_OUT)
        *carry = ((wide)lf_low_bits(a, bits) + lf_low_bits(added, bits) + in) >> bits != 0;
    if (instruction->suffixes & LF_PTX_SATURATE) {
        const int64_t exact = (int32_t)a + (subtracts ? -(int64_t)(int32_t)b : (int32_t)b);
        return (uint64_t)lf_max(INT32_MIN, lf_min(exact, INT32_MAX));
    }
    return a + added + in;
}

/* The ISA leaves division by zero open. */
static uint64_t quotient(lf_ptx_type type, uint64_t a, uint64_t b)
{
    if (b == 0)
        return UINT64_MAX;
    if (type.kind != 's')
        return a / b;
    return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t extreme(const lf_ptx_instruction *instruction, uint64_t a, uint64_t b)
{
    const uint64_t found = lf_order(instruction, a, b) == (instruction->op == LF_OP_MIN ? LF_LESS : LF_GREATER) ? a : b;
    return instruction->suffixes & LF_PTX_RELU && (int64_t)found < 0 ? 0 : found;
}

static uint64_t dot_product(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS])
{
    const int32_t count = instruction->op == LF_OP_DP4A ? 4 : 2, skipped = instruction->suffixes & LF_PTX_HIGH ? 2 : 0;
    const lf_ptx_type left = {instruction->type.kind, false, 32 / count};
    const lf_ptx_type right = {instruction->source_type.kind, false, 8};
    uint64_t total = inputs[2];
    for (int32_t i = 0; i < count; i++)
        total += lf_extend(inputs[0] >> i * left.bits, left) * lf_extend(inputs[1] >> (i + skipped) * 8, right);
    return total;
}

static uint64_t packed_differences(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS])
{
    const bool sums = instruction->combine == LF_OP_ADD;
    uint64_t result = sums ? inputs[2] : 0;
    const int32_t bits = instruction->op == LF_OP_SAD2 ? 16 : 8;
    for (int32_t shift = 0; shift < 32; shift += bits) {
        const uint64_t a = lf_low_bits(inputs[0] >> shift, bits), b = lf_low_bits(inputs[1] >> shift, bits);
        result += (a > b ? a - b : b - a) << (sums ? 0 : shift);
    }
    return result;
}

/* Two words, each clamped to the type, below what fits of a third. */
static uint64_t pack(lf_ptx_type type, const uint64_t inputs[LF_MAX_INPUTS])
{
    const int32_t bits = type.bits == 8 ? 8 : 16;
    const int64_t most = (int64_t)ones((uint64_t)(bits - (type.kind == 's'))), least = type.kind == 's' ? -most - 1 : 0;
    uint64_t result = inputs[2];
    for (int i = 0; i < 2; i++)
        result = result << bits | lf_low_bits((uint64_t)lf_max(least, lf_min((int32_t)inputs[i], most)), bits);
    return result;
}

static uint64_t look_up(const uint64_t inputs[LF_MAX_INPUTS])
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (inputs[3] >> row & 1)
            result |= (row & 4 ? inputs[0] : ~inputs[0]) & (row & 2 ? inputs[1] : ~inputs[1]) &
                      (row & 1 ? inputs[2] : ~inputs[2]);
    return result;
}

static uint64_t permute(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
        const uint64_t byte = bytes >> (selectors & 7) * 8 & 0xff;
        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << i * 8;
    }
    return result;
}

static uint64_t selectors_of(lf_ptx_mode mode, uint64_t operand)
{
    static const uint16_t tables[][4] = {{0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
                                         {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
                                         {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    return mode < LF_MODE_FORWARD ? operand : tables[mode - LF_MODE_FORWARD][operand & 3];
}

/* A position or a count of bits in a word. */
static uint64_t bit_count(const lf_ptx_instruction *instruction, uint64_t count)
{
    return instruction->suffixes & LF_PTX_CLAMP ? (uint64_t)lf_min((uint32_t)count, 32) : count & 31;
}

/* The low `count` bits, and with a signed type the highest of them above. */
static uint64_t field(lf_ptx_type type, uint64_t value, uint64_t count)
{
    return count ? lf_extend(value, (lf_ptx_type){type.kind, false, (int32_t)count}) : 0;
}

static uint64_t reversed(uint64_t value, int32_t bits)
{
    static const uint64_t masks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
    for (int i = 0; i < 3; i++)
        value = (value & masks[i]) << (1 << i) | (value >> (1 << i) & masks[i]);
    return __builtin_bswap64(value) >> ((64 - bits) & 63);
}

static uint64_t highest_bit(const lf_ptx_instruction *instruction, uint64_t value)
{
    const uint64_t bits = instruction->type.kind == 's' && (int64_t)value < 0 ? ~value : value;
    if (bits == 0)
        return UINT32_MAX;
    const int32_t position = 63 - __builtin_clzll(bits);
    return (uint64_t)(instruction->suffixes & LF_PTX_SHIFT_AMOUNT ? instruction->type.bits - 1 - position : position);
}

static uint64_t nth_set_bit(uint64_t mask, uint32_t base, int32_t offset)
{
    int64_t wanted = lf_max(offset, -(int64_t)offset);
    if (offset == 0)
        return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
    const uint32_t stride = offset > 0 ? 1 : UINT32_MAX;
    for (uint32_t position = base; position < 32; position += stride)
        if (mask >> position & 1 && --wanted == 0)
            return position;
    return UINT32_MAX;
}

static uint64_t compute_bits(const lf_ptx_instruction *instruction, uint64_t a, const uint64_t inputs[LF_MAX_INPUTS])
{
    const lf_ptx_type type = instruction->type;
    const uint64_t b = inputs[1], c = inputs[2], pair = b << 32 | (uint32_t)a;
    switch (instruction->op) {
    case LF_OP_AND:
        return a & b;
    case LF_OP_OR:
        return a | b;
    case LF_OP_XOR:
        return a ^ b;
    case LF_OP_NOT:
        return type.kind == 'p' ? !a : ~a;
    case LF_OP_CNOT:
        return !a;
    case LF_OP_LOP3:
        return look_up(inputs);
    case LF_OP_SHL:
        return shift_left(a, (uint32_t)b);
    case LF_OP_SHR:
        return shift_right(type, a, (uint32_t)b);
    case LF_OP_SHF:
        return instruction->suffixes & LF_PTX_LEFT ? pair << bit_count(instruction, c) >> 32
                                                   : pair >> bit_count(instruction, c);
    case LF_OP_PRMT:
        return permute(pair, selectors_of(instruction->mode, c));
    case LF_OP_BFE:
        return field(type, shift_right(type, a, b & 0xff), c & 0xff);
    case LF_OP_BFI:
        return b ^ ((b ^ shift_left(a, c & 0xff)) & shift_left(ones(inputs[3] & 0xff), c & 0xff));
    case LF_OP_BMSK:
        return ones(bit_count(instruction, b)) << bit_count(instruction, a);
    case LF_OP_SZEXT:
        return field(type, a, bit_count(instruction, b));
    case LF_OP_BREV:
        return reversed(a, type.bits);
    case LF_OP_CLZ:
        return (uint64_t)(a ? __builtin_clzll(a) - (64 - type.bits) : type.bits);
    case LF_OP_POPC:
        return (uint64_t)__builtin_popcountll(a);
    case LF_OP_BFIND:
        return highest_bit(instruction, a);
    case LF_OP_FNS:
        return nth_set_bit(a, (uint32_t)b, (int32_t)c);
    default:
        return a;
    }
}

uint64_t lf_compute_integer(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS],
                            uint32_t *carry)
{
    const lf_ptx_type type = instruction->type;
    const uint64_t a = lf_extend(inputs[0], type), b = lf_extend(inputs[1], type);
    switch (instruction->op) {
    case LF_OP_ADD:
    case LF_OP_SUB:
        return sum(instruction, a, b, carry);
    case LF_OP_NEG:
        return 0 - a;
    case LF_OP_MUL:
        return product(instruction, a, b);
    case LF_OP_MAD:
        return sum(instruction, product(instruction, a, b), inputs[2], carry);
    case LF_OP_DIV:
        return quotient(type, a, b);
    case LF_OP_REM:
        return a - quotient(type, a, b) * b;
    case LF_OP_ABS:
        return (int64_t)a < 0 ? 0 - a : a;
    case LF_OP_MIN:
    case LF_OP_MAX:
        return extreme(instruction, a, b);
    case LF_OP_SAD:
        return inputs[2] + (lf_order(instruction, a, b) == LF_LESS ? b - a : a - b);
    case LF_OP_DP4A:
    case LF_OP_DP2A:
        return dot_product(instruction, inputs);
    case LF_OP_SAD2:
    case LF_OP_SAD4:
        return packed_differences(instruction, inputs);
    case LF_OP_PACK:
        return pack(type, inputs);
    default:
        return compute_bits(instruction, a, inputs);
    }
}
