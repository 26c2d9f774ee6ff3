/* The interpreter's integer instructions against plain C, and against the ISA's own definitions bit by bit. */
#include "tests/support/instructions.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

typedef struct integer_type {
    const char *name;
    int32_t bits;
    bool is_signed;
} integer_type;

static const integer_type types[] = {{"s16", 16, true}, {"u16", 16, false}, {"s32", 32, true}, {"u32", 32, false},
                                     {"s64", 64, true}, {"u64", 64, false}, {"s8", 8, true},   {"u8", 8, false}};
enum {
    ARITHMETIC_TYPES = 6
};

static wide number(uint64_t bits, int32_t count, bool is_signed)
{
    const wide range = (wide)1 << count, value = (wide)bits % range;
    return is_signed && value >= range / 2 ? value - range : value;
}

static wide clamp(wide value, int32_t bits, bool is_signed)
{
    const wide range = (wide)1 << bits, least = is_signed ? -range / 2 : 0;
    return value < least ? least : value >= least + range ? least + range - 1 : value;
}

/* The ISA leaves division by zero open. All that matters is that both forms agree. */
static wide quotient(wide a, wide b)
{
    return b ? a / b : -1;
}

#define TYPED(code) lf_arena_printf(test_arena(), code, t.name)
#define X number(A, t.bits, t.is_signed)
#define Y number(B, t.bits, t.is_signed)
#define PRODUCT ((unsigned_wide)X * (unsigned_wide)Y)
#define U32(bits) ((uint64_t)(uint32_t)(bits))
#define S32(bits) ((int64_t)(int32_t)(bits))

static void arithmetic_of_each_type(void)
{
    const test_operands operands = test_some_operands(TEST_INTEGER);
    for (size_t i = 0; i < ARITHMETIC_TYPES; i++) {
        const integer_type t = types[i];
        const test_result r = BITS(t.bits);
        CHECK_CODE(TYPED("add.%s %%d, %%a, %%b"), r, X + Y);
        CHECK_CODE(TYPED("sub.%s %%d, %%a, %%b"), r, X - Y);
        CHECK_CODE(TYPED("mul.lo.%s %%d, %%a, %%b"), r, PRODUCT);
        CHECK_CODE(TYPED("mul.hi.%s %%d, %%a, %%b"), r, PRODUCT >> t.bits);
        CHECK_CODE(TYPED("mad.lo.%s %%d, %%a, %%b, %%c"), r, PRODUCT + C);
        CHECK_CODE(TYPED("mad.hi.%s %%d, %%a, %%b, %%c"), r, (PRODUCT >> t.bits) + C);
        CHECK_CODE(TYPED("min.%s %%d, %%a, %%b"), r, X < Y ? X : Y);
        CHECK_CODE(TYPED("max.%s %%d, %%a, %%b"), r, X > Y ? X : Y);
        CHECK_CODE(TYPED("sad.%s %%d, %%a, %%b, %%c"), r, (X < Y ? Y - X : X - Y) + C);
        CHECK_CODE(TYPED("shr.%s %%d, %%a, %%b"), r, X >> lf_min((uint32_t)B, 64));
        CHECK_CODE(TYPED("selp.%s %%d, %%a, %%b, %%qc"), r, C & 1 ? X : Y);
        CHECK_CODE(TYPED("slct.%s.s32 %%d, %%a, %%b, %%c"), r, S32(C) >= 0 ? X : Y);
        CHECK_CODE(TYPED("div.%s %%d, %%a, %%b"), r, quotient(X, Y));
        CHECK_CODE(TYPED("rem.%s %%d, %%a, %%b"), r, X - quotient(X, Y) * Y);
        if (t.bits < 64) {
            CHECK_CODE(TYPED("mul.wide.%s %%d, %%a, %%b"), BITS(2 * t.bits), PRODUCT);
            CHECK_CODE(TYPED("mad.wide.%s %%d, %%a, %%b, %%c"), BITS(2 * t.bits), PRODUCT + C);
        }
        if (t.is_signed) {
            CHECK_CODE(TYPED("neg.%s %%d, %%a"), r, -X);
            CHECK_CODE(TYPED("abs.%s %%d, %%a"), r, X < 0 ? -X : X);
        }
    }
}

static void comparisons_of_each_type(void)
{
    const test_operands operands = test_some_operands(TEST_INTEGER);
    for (size_t i = 0; i < ARITHMETIC_TYPES; i++) {
        const integer_type t = types[i];
        CHECK_CODE(TYPED("setp.eq.%s %%p, %%a, %%b"), BITS(1), X == Y);
        CHECK_CODE(TYPED("setp.ne.%s %%p, %%a, %%b"), BITS(1), X != Y);
        CHECK_CODE(TYPED("setp.lt.%s %%p, %%a, %%b"), BITS(1), X < Y);
        CHECK_CODE(TYPED("setp.le.%s %%p, %%a, %%b"), BITS(1), X <= Y);
        CHECK_CODE(TYPED("setp.gt.%s %%p, %%a, %%b"), BITS(1), X > Y);
        CHECK_CODE(TYPED("setp.ge.%s %%p, %%a, %%b"), BITS(1), X >= Y);
        CHECK_CODE(TYPED("setp.lt.or.%s %%p, %%a, %%b, !%%qc"), BITS(1), X < Y || !(C & 1));
        CHECK_CODE(TYPED("setp.lt.and.%s _|%%p, %%a, %%b, %%qc"), BITS(1), X >= Y && C & 1);
        CHECK_CODE(TYPED("set.gt.xor.u32.%s %%d, %%a, %%b, %%qc"), BITS(32), (X > Y) != (C & 1) ? -1 : 0);
        CHECK_CODE(TYPED("set.le.f32.%s %%d, %%a, %%b"), BITS(32), lf_float_bits(X <= Y));
    }
    CHECK_CODE("setp.lo.u32 %p, %a, %b", BITS(1), U32(A) < U32(B));
    CHECK_CODE("setp.hs.u64 %p, %a, %b", BITS(1), A >= B);
    CHECK_CODE("and.pred %p, %qa, !%qb", BITS(1), A & ~B);
    CHECK_CODE("or.pred %p, %qa, %qb", BITS(1), A | B);
    CHECK_CODE("xor.pred %p, %qa, -1", BITS(1), ~A);
    CHECK_CODE("not.pred %p, %qa", BITS(1), ~A);
}

static void conversions_between_all_types(void)
{
    const test_operands operands = test_some_operands(TEST_INTEGER);
    for (size_t i = 0; i < LF_COUNT(types) * LF_COUNT(types); i++) {
        const integer_type to = types[i / LF_COUNT(types)], t = types[i % LF_COUNT(types)];
        const char *rest = lf_arena_printf(test_arena(), "%s.%s %%d, %%a", to.name, t.name);
        /* Bytes live in wider registers, which they fill. */
        const test_result r = BITS(to.bits == 8 ? 32 : to.bits);
        CHECK_CODE(lf_arena_printf(test_arena(), "cvt.%s", rest), r, number((uint64_t)X, to.bits, to.is_signed));
        CHECK_CODE(lf_arena_printf(test_arena(), "cvt.sat.%s", rest), r, clamp(X, to.bits, to.is_signed));
    }
}

static void carries_make_wider_numbers(void)
{
    const test_operands operands = test_some_operands(TEST_INTEGER);
#define IN_HALVES(code)                                                                                                \
    "mov.b64 {%al, %ah}, %a; mov.b64 {%bl, %bh}, %b; mov.b64 {%cl, %ch}, %c;" code "; mov.b64 %d, {%l, %h}"
    CHECK_CODE(IN_HALVES("add.cc.u32 %l, %al, %bl; addc.u32 %h, %ah, %bh"), BITS(64), A + B);
    CHECK_CODE(IN_HALVES("sub.cc.s32 %l, %al, %bl; subc.s32 %h, %ah, %bh"), BITS(64), A - B);
    CHECK_CODE(IN_HALVES("mad.lo.cc.u32 %l, %al, %bl, %cl; madc.hi.u32 %h, %al, %bl, %ch"), BITS(64),
               U32(A) * U32(B) + C);
    CHECK_CODE("sub.cc.u32 %r, %a, %b; addc.u32 %d, 0, 0", BITS(32), U32(A) >= U32(B));
    const unsigned_wide word = (unsigned_wide)1 << 64;
    CHECK_CODE("add.cc.u64 %r, %a, %b; addc.cc.u64 %r, %c, %e; addc.u64 %d, 0, 0", BITS(64),
               C * word + A + E * word + B < C * word + A);
    CHECK_CODE("sub.cc.u64 %r, %a, %b; subc.cc.u64 %r, %c, %e; subc.u64 %d, 0, 0", BITS(64),
               C * word + A < E * word + B ? -1 : 0);
}

static wide sum_of_products(uint64_t a, uint64_t b, int32_t count, bool a_signed, bool b_signed)
{
    wide sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += number(a >> i * 32 / count, 32 / count, a_signed) * number(b >> i * 8, 8, b_signed);
    return sum;
}

static uint64_t distance(uint64_t a, uint64_t b, int byte)
{
    return (uint64_t)abs((uint8_t)(a >> 8 * byte) - (uint8_t)(b >> 8 * byte));
}

static void saturated_and_packed_arithmetic(void)
{
    const test_operands operands = test_some_operands(TEST_INTEGER);
    const test_result r = BITS(32);
    CHECK_CODE(BINARY("add.sat.s32"), r, clamp(S32(A) + S32(B), 32, true));
    CHECK_CODE(BINARY("sub.sat.s32"), r, clamp(S32(A) - S32(B), 32, true));
    CHECK_CODE(TERNARY("mad.hi.sat.s32"), r, clamp((S32(A) * S32(B) >> 32) + S32(C), 32, true));
    CHECK_CODE(BINARY("mul24.lo.s32"), r, number(A, 24, true) * number(B, 24, true));
    CHECK_CODE(TERNARY("mad24.hi.u32"), r, (number(A, 24, false) * number(B, 24, false) >> 16) + C);
    CHECK_CODE(BINARY("min.relu.s32"), r, lf_max(lf_min(S32(A), S32(B)), 0));
    CHECK_CODE(BINARY("add.u16x2"), r, ((A >> 16) + (B >> 16)) << 16 | (uint16_t)(A + B));
    CHECK_CODE(BINARY("max.s16x2"), r,
               (uint64_t)lf_max((int16_t)(A >> 16), (int16_t)(B >> 16)) << 16 |
                   (uint16_t)lf_max((int16_t)A, (int16_t)B));
    CHECK_CODE(TERNARY("dp4a.s32.u32"), r, sum_of_products(A, B, 4, true, false) + C);
    CHECK_CODE(TERNARY("dp2a.lo.u32.s32"), r, sum_of_products(A, B, 2, false, true) + C);
    CHECK_CODE(TERNARY("dp2a.hi.s32.s32"), r, sum_of_products(A, B >> 16, 2, true, true) + C);
    CHECK_CODE(TERNARY("vabsdiff4.u32.u32.u32.add"), r,
               distance(A, B, 0) + distance(A, B, 1) + distance(A, B, 2) + distance(A, B, 3) + C);
    CHECK_CODE(TERNARY("vabsdiff2.u32.u32.u32.add"), r,
               U32(abs((uint16_t)A - (uint16_t)B) + abs((uint16_t)(A >> 16) - (uint16_t)(B >> 16))) + C);
    CHECK_CODE(TERNARY("vabsdiff4.u32.u32.u32"), r,
               distance(A, B, 0) | distance(A, B, 1) << 8 | distance(A, B, 2) << 16 | distance(A, B, 3) << 24);
    CHECK_CODE(BINARY("cvt.pack.sat.u16.s32"), r, clamp(S32(A), 16, false) << 16 | clamp(S32(B), 16, false));
    CHECK_CODE(TERNARY("cvt.pack.sat.s8.s32.b32"), r,
               C << 16 | U32((uint8_t)clamp(S32(A), 8, true)) << 8 | (uint8_t)clamp(S32(B), 8, true));
}

static uint64_t extracted(uint64_t a, int position, int length, int bits, bool is_signed)
{
    const uint64_t sign = is_signed && length > 0 ? a >> lf_min(position + length - 1, bits - 1) & 1 : 0;
    uint64_t d = 0;
    for (int i = 0; i < bits; i++)
        d |= (i < length && position + i < bits ? a >> (position + i) & 1 : sign) << i;
    return d;
}

static uint64_t inserted(uint64_t a, uint64_t b, int position, int length, int bits)
{
    for (int i = 0; i < length && position + i < bits; i++)
        b = (b & ~(UINT64_C(1) << (position + i))) | (a >> i & 1) << (position + i);
    return b;
}

static int count_ones(uint64_t a)
{
    return a ? (int)(a & 1) + count_ones(a >> 1) : 0;
}

/* -1 if there is none. */
static int last_one(uint64_t a)
{
    return a ? 1 + last_one(a >> 1) : -1;
}

static uint64_t mirrored(uint64_t a, int bits)
{
    return bits ? (a & 1) << (bits - 1) | mirrored(a >> 1, bits - 1) : 0;
}

static void bits_of_each_width(void)
{
    const test_operands operands = test_some_operands(TEST_INTEGER);
    static const integer_type widths[] = {{"16", 16, false}, {"32", 32, false}, {"64", 64, false}};
    for (size_t i = 0; i < LF_COUNT(widths); i++) {
        const integer_type t = widths[i];
        const test_result r = BITS(t.bits);
        CHECK_CODE(TYPED("and.b%s %%d, %%a, %%b"), r, A & B);
        CHECK_CODE(TYPED("or.b%s %%d, %%a, %%b"), r, A | B);
        CHECK_CODE(TYPED("xor.b%s %%d, %%a, %%b"), r, A ^ B);
        CHECK_CODE(TYPED("not.b%s %%d, %%a"), r, ~A);
        CHECK_CODE(TYPED("cnot.b%s %%d, %%a"), r, X == 0);
        CHECK_CODE(TYPED("shl.b%s %%d, %%a, %%b"), r, (unsigned_wide)A << lf_min((uint32_t)B, 64));
        if (t.bits == 16)
            continue;
        CHECK_CODE(TYPED("popc.b%s %%d, %%a"), BITS(32), count_ones((uint64_t)X));
        CHECK_CODE(TYPED("clz.b%s %%d, %%a"), BITS(32), t.bits - 1 - last_one((uint64_t)X));
        CHECK_CODE(TYPED("brev.b%s %%d, %%a"), r, mirrored(A, t.bits));
        CHECK_CODE(TYPED("bfind.s%s %%d, %%a"), BITS(32),
                   last_one(lf_low_bits(A >> (t.bits - 1) & 1 ? ~A : A, t.bits)));
        CHECK_CODE(TYPED("bfind.shiftamt.u%s %%d, %%a"), BITS(32), X ? t.bits - 1 - last_one((uint64_t)X) : -1);
        CHECK_CODE(TYPED("bfe.u%s %%d, %%a, %%b, %%c"), r, extracted(A, (uint8_t)B, (uint8_t)C, t.bits, false));
        CHECK_CODE(TYPED("bfe.s%s %%d, %%a, %%b, %%c"), r, extracted(A, (uint8_t)B, (uint8_t)C, t.bits, true));
        CHECK_CODE(TYPED("bfi.b%s %%d, %%a, %%b, %%c, %%e"), r, inserted(A, B, (uint8_t)C, (uint8_t)E, t.bits));
    }
}

static uint64_t picked(uint64_t a, uint64_t b, const int sources[4])
{
    uint64_t d = 0;
    for (int i = 0; i < 4; i++) {
        const uint8_t byte = (uint8_t)((sources[i] & 4 ? b : a) >> sources[i] % 4 * 8);
        d |= (uint64_t)(sources[i] < 8 ? byte : byte < 0x80 ? 0 : 0xff) << 8 * i;
    }
    return d;
}

static int nth_one(uint64_t mask, int position, int offset)
{
    const int step = offset < 0 ? -1 : 1;
    if (position < 0 || position > 31)
        return -1;
    if (mask >> position & 1)
        return abs(offset) <= 1 ? position : nth_one(mask, position + step, offset - step);
    return offset == 0 ? -1 : nth_one(mask, position + step, offset);
}

static void bits_of_words(void)
{
    const test_operands operands = test_some_operands(TEST_INTEGER);
    const test_result r = BITS(32);
#define PICK(...) picked(A, B, (const int[]){__VA_ARGS__})
#define S ((int)(C & 3))
#define LIMITED(count) ((int)lf_min((uint32_t)(count), 32))
    CHECK_CODE(TERNARY("prmt.b32"), r, PICK(C & 15, C >> 4 & 15, C >> 8 & 15, C >> 12 & 15));
    CHECK_CODE(TERNARY("prmt.b32.f4e"), r, PICK(S, S + 1, S + 2, S + 3));
    CHECK_CODE(TERNARY("prmt.b32.b4e"), r, PICK(S, (S + 7) % 8, (S + 6) % 8, (S + 5) % 8));
    CHECK_CODE(TERNARY("prmt.b32.rc8"), r, PICK(S, S, S, S));
    CHECK_CODE(TERNARY("prmt.b32.ecl"), r, PICK(S, S > 1 ? S : 1, S > 2 ? S : 2, 3));
    CHECK_CODE(TERNARY("prmt.b32.ecr"), r, PICK(0, S < 1 ? S : 1, S < 2 ? S : 2, S));
    CHECK_CODE(TERNARY("prmt.b32.rc16"), r, PICK(S % 2 * 2, S % 2 * 2 + 1, S % 2 * 2, S % 2 * 2 + 1));
    CHECK_CODE(TERNARY("shf.l.wrap.b32"), r, B << C % 32 | U32(A) >> (32 - C % 32));
    CHECK_CODE(TERNARY("shf.r.clamp.b32"), r, B << (32 - LIMITED(C)) | U32(A) >> LIMITED(C));
    CHECK_CODE("lop3.b32 %d, %a, %b, %c, 0x1a", r, ((A & B) | C) ^ A);
    CHECK_CODE("lop3.b32 %d, %a, %b, %c, 0xe8", r, (A & B) | (A & C) | (B & C));
    CHECK_CODE(BINARY("bmsk.clamp.b32"), r, inserted(UINT64_MAX, 0, LIMITED(A), LIMITED(B), 32));
    CHECK_CODE(BINARY("bmsk.wrap.b32"), r, inserted(UINT64_MAX, 0, A & 31, B & 31, 32));
    CHECK_CODE(BINARY("szext.clamp.s32"), r, extracted(A, 0, LIMITED(B), 32, true));
    CHECK_CODE(BINARY("szext.wrap.u32"), r, extracted(A, 0, B & 31, 32, false));
    CHECK_CODE("and.b32 %b, %b, 31; rem.s32 %c, %c, 9; fns.b32 %d, %a, %b, %c", r, nth_one(A, B & 31, (int32_t)C % 9));
    CHECK_CODE("mov.b32 {%l, %h}, %a; mov.b32 %d, {%h, %l}", r, A << 16 | U32(A) >> 16);
    CHECK_CODE("mov.b64 {%w, %x, _, %z}, %a; mov.b64 %d, {%z, %b, %w, %x}", BITS(64), A << 32 | U32(B << 16) | A >> 48);
    CHECK_CODE("mov.b64 {%a, %d}, %a; @%qb mov.b64 {%d, %a}, %c", r, B & 1 ? C : A >> 32);
}

TEST_SUITE(integer_instructions, TEST(arithmetic_of_each_type), TEST(comparisons_of_each_type),
           TEST(conversions_between_all_types), TEST(carries_make_wider_numbers), TEST(saturated_and_packed_arithmetic),
           TEST(bits_of_each_width), TEST(bits_of_words))
