/*
 * The common instructions, on all lanes at once. Each must compute what integers.c and reals.c do. The bits of a
 * register above a narrow type mean nothing, so 16-bit sums share the code of 32-bit ones.
 */
#include "analysis/interpreter/branchless.h"
#include "analysis/interpreter/warp.h"

/* The inputs as unsigned and signed words, long words, floats and doubles. */
#define A (a->low[i])
#define B (b->low[i])
#define C (c->low[i])
#define SA ((int32_t)A)
#define SB ((int32_t)B)
#define LA ((uint64_t)a->high[i] << 32 | A)
#define LB ((uint64_t)b->high[i] << 32 | B)
#define LC ((uint64_t)c->high[i] << 32 | C)
#define SLA ((int64_t)LA)
#define SLB ((int64_t)LB)
#define FA lf_float_from(A)
#define FB lf_float_from(B)
#define FC lf_float_from(C)
#define DA lf_double_from(LA)
#define DB lf_double_from(LB)
#define DC lf_double_from(LC)
/* As floats without subnormal numbers, and as the halves and bfloat16s at a bit. */
#define ZA lf_float_from(flush(A))
#define ZB lf_float_from(flush(B))
#define ZC lf_float_from(flush(C))
#define H(input, at) lf_float_from(widen_half((input) >> (at)))
#define G(input, at) lf_float_from((input) >> (at) << 16)

#define HOLDS(x, y) holds(step->instruction->comparison, (x) < (y), (x) == (y), (x) > (y))
#define PAIR(operation, argument) operation(argument, 0) | operation(argument, 16) << 16
#define ON_HALVES(sign, at) narrow_to_half(H(A, at) sign H(B, at))
#define ON_BFLOATS(sign, at) narrow_to_bfloat(G(A, at) sign G(B, at))
#define FUSED_HALVES(_, at) narrow_to_half(fused_to_odd(H(A, at), H(B, at), H(C, at)))
#define FUSED_BFLOATS(_, at) narrow_to_bfloat(fused_to_odd(G(A, at), G(B, at), G(C, at)))

/* clang-format off */
#define ORDERS(type) "setp.lt" type " setp.le" type " setp.gt" type " setp.ge" type
#define REAL_TESTS(type) ORDERS(type) " setp.eq" type " setp.ne" type " setp.equ" type " setp.neu" type \
    " setp.ltu" type " setp.leu" type " setp.gtu" type " setp.geu" type " setp.nan" type " setp.num" type

#define VECTOR_OPS(X) \
    X(MOV, WORD, A, "mov.u32 mov.b32 mov.s32 mov.f32 mov.u16 mov.b16 mov.pred cvt.u32.u64") \
    X(MOV64, LONG, LA, "mov.u64 mov.b64 mov.s64 mov.f64 cvta.to.global.u64 cvta.global.u64") \
    X(ADD, WORD, A + B, "add.s32 add.u32 add.s16 add.u16") \
    X(SUB, WORD, A - B, "sub.s32 sub.u32 sub.s16 sub.u16") \
    X(NEG, WORD, 0 - A, "neg.s32 neg.s16") \
    X(MUL, WORD, A * B, "mul.lo.s32 mul.lo.u32 mul.lo.s16") \
    X(MAD, WORD, A * B + C, "mad.lo.s32 mad.lo.u32 mad.lo.s16") \
    X(MUL_HIGH, WORD, (uint64_t)A * B >> 32, "mul.hi.u32") \
    X(MUL_HIGH_S, WORD, (int64_t)SA * SB >> 32, "mul.hi.s32") \
    X(MUL_WIDE, LONG, (uint64_t)A * B, "mul.wide.u32") \
    X(MUL_WIDE_S, LONG, (int64_t)SA * SB, "mul.wide.s32") \
    X(MUL_WIDE16, WORD, (A & 0xffff) * (B & 0xffff), "mul.wide.u16") \
    X(MAD_WIDE, LONG, (uint64_t)A * B + LC, "mad.wide.u32") \
    X(MAD_WIDE_S, LONG, (uint64_t)((int64_t)SA * SB) + LC, "mad.wide.s32") \
    X(MUL_WIDE16_S, WORD, (int16_t)A * (int16_t)B, "mul.wide.s16") \
    X(ABS, WORD, lf_pick(SA < 0, 0 - A, A), "abs.s32") \
    X(MIN, WORD, A < B ? A : B, "min.u32") \
    X(MAX, WORD, A > B ? A : B, "max.u32") \
    X(MIN_S, WORD, SA < SB ? A : B, "min.s32") \
    X(MAX_S, WORD, SA > SB ? A : B, "max.s32") \
    X(AND, WORD, A & B, "and.b32 and.b16 and.pred") \
    X(OR, WORD, A | B, "or.b32 or.b16 or.pred") \
    X(XOR, WORD, A ^ B, "xor.b32 xor.b16 xor.pred") \
    X(NOT, WORD, ~A, "not.b32 not.b16") \
    X(NOT_P, WORD, A == 0, "not.pred") \
    X(SHL, WORD, (A << (B & 31)) & -(uint32_t)(B < 32), "shl.b32 shl.b16") \
    X(SHR, WORD, (A >> (B & 31)) & -(uint32_t)(B < 32), "shr.u32 shr.b32") \
    X(SHR16, WORD, ((A & 0xffff) >> (B & 31)) & -(uint32_t)(B < 32), "shr.u16") \
    X(SHR_S, WORD, SA >> (B < 31 ? B : 31), "shr.s32") \
    X(SELP, WORD, lf_pick(C != 0, A, B), "selp.b32 selp.u32 selp.s32 selp.f32 selp.b16 selp.u16 selp.s16") \
    X(SELP64, LONG, (uint64_t)lf_pick(C != 0, a->high[i], b->high[i]) << 32 | lf_pick(C != 0, A, B), "selp.b64 selp.u64 selp.s64 selp.f64") \
    X(JOIN, WORD, (A & 0xffff) | B << 16, "") \
    X(JOIN64, LONG, (uint64_t)B << 32 | A, "") \
    X(SPLIT, PARTS, (uint64_t)(A >> 16) << 32 | A, "") \
    X(SPLIT64, PARTS, LA, "") \
    X(SHR16_S, WORD, (int16_t)A >> (B < 31 ? B : 31), "shr.s16") \
    X(NEG64, LONG, 0 - LA, "neg.s64") \
    X(NOT64, LONG, ~LA, "not.b64") \
    X(MIN64, LONG, LA < LB ? LA : LB, "min.u64") \
    X(MAX64, LONG, LA > LB ? LA : LB, "max.u64") \
    X(MIN64_S, LONG, SLA < SLB ? SLA : SLB, "min.s64") \
    X(MAX64_S, LONG, SLA > SLB ? SLA : SLB, "max.s64") \
    X(ADD64, LONG, LA + LB, "add.s64 add.u64") \
    X(SUB64, LONG, LA - LB, "sub.s64 sub.u64") \
    X(MUL64, LONG, LA * LB, "mul.lo.s64 mul.lo.u64") \
    X(MAD64, LONG, LA * LB + LC, "mad.lo.s64") \
    X(AND64, LONG, LA & LB, "and.b64") \
    X(OR64, LONG, LA | LB, "or.b64") \
    X(XOR64, LONG, LA ^ LB, "xor.b64") \
    X(SHL64, LONG, (LA << (uint64_t)(B & 63)) & -(uint64_t)(B < 64), "shl.b64") \
    X(SHR64, LONG, (LA >> (uint64_t)(B & 63)) & -(uint64_t)(B < 64), "shr.u64") \
    X(SHR64_S, LONG, SLA >> (uint64_t)(B < 63 ? B : 63), "shr.s64") \
    X(WIDEN, LONG, A, "cvt.u64.u32 cvta.to.shared.u64 cvta.to.local.u64") \
    X(GENERIC_SHARED, LONG, (uint64_t)(LF_WINDOW_TAG + LF_SPACE_SHARED) << 32 | A, "cvta.shared.u64") \
    X(GENERIC_LOCAL, LONG, (uint64_t)(LF_WINDOW_TAG + LF_SPACE_LOCAL) << 32 | A, "cvta.local.u64") \
    X(WIDEN_S, LONG, (int64_t)SA, "cvt.s64.s32") \
    X(WIDEN16, WORD, A & 0xffff, "cvt.u32.u16 cvt.u16.u32") \
    X(WIDEN16_S, WORD, (int16_t)A, "cvt.s32.s16") \
    X(WIDEN16_64, LONG, A & 0xffff, "cvt.u64.u16") \
    X(WIDEN8, WORD, A & 0xff, "cvt.u32.u8 cvt.u16.u8") \
    X(WIDEN8_S, WORD, (int32_t)(A << 24) >> 24, "cvt.s32.s8 cvt.s16.s8") \
    X(EQ, WORD, A == B, "setp.eq.s32 setp.eq.u32 setp.eq.b32") \
    X(NE, WORD, A != B, "setp.ne.s32 setp.ne.u32 setp.ne.b32") \
    X(LT, WORD, A < B, "setp.lt.u32") \
    X(LE, WORD, A <= B, "setp.le.u32") \
    X(GT, WORD, A > B, "setp.gt.u32") \
    X(GE, WORD, A >= B, "setp.ge.u32") \
    X(LT_S, WORD, SA < SB, "setp.lt.s32") \
    X(LE_S, WORD, SA <= SB, "setp.le.s32") \
    X(GT_S, WORD, SA > SB, "setp.gt.s32") \
    X(GE_S, WORD, SA >= SB, "setp.ge.s32") \
    X(EQ16, WORD, ((A ^ B) & 0xffff) == 0, "setp.eq.s16 setp.eq.u16 setp.eq.b16") \
    X(NE16, WORD, ((A ^ B) & 0xffff) != 0, "setp.ne.s16 setp.ne.u16 setp.ne.b16") \
    X(TEST16, WORD, HOLDS(A << 16, B << 16), ORDERS(".u16")) \
    X(TEST16_S, WORD, HOLDS((int32_t)(A << 16), (int32_t)(B << 16)), ORDERS(".s16")) \
    X(EQ64, WORD, LA == LB, "setp.eq.s64 setp.eq.u64 setp.eq.b64") \
    X(NE64, WORD, LA != LB, "setp.ne.s64 setp.ne.u64 setp.ne.b64") \
    X(LT64, WORD, LA < LB, "setp.lt.u64") \
    X(GE64, WORD, LA >= LB, "setp.ge.u64") \
    X(TEST64, WORD, HOLDS(LA, LB), "setp.le.u64 setp.gt.u64") \
    X(TEST64_S, WORD, HOLDS(SLA, SLB), "setp.le.s64 setp.gt.s64") \
    X(LT64_S, WORD, SLA < SLB, "setp.lt.s64") \
    X(GE64_S, WORD, SLA >= SLB, "setp.ge.s64") \
    X(ADD_F, FLOAT, FA + FB, "add.f32 add.rn.f32") \
    X(SUB_F, FLOAT, FA - FB, "sub.f32 sub.rn.f32") \
    X(MUL_F, FLOAT, FA * FB, "mul.f32 mul.rn.f32") \
    X(DIV_F, FLOAT, FA / FB, "div.rn.f32 div.full.f32 div.approx.f32") \
    X(RCP_F, FLOAT, 1 / FA, "rcp.rn.f32 rcp.approx.f32") \
    X(FMA_F, FLOAT, fmaf(FA, FB, FC), "fma.rn.f32") \
    X(NEG_F, WORD, A ^ 0x80000000U, "neg.f32") \
    X(ABS_F, WORD, A & 0x7fffffffU, "abs.f32") \
    X(MIN_F, WORD, least(A, B), "min.f32") \
    X(MAX_F, WORD, greatest(A, B), "max.f32") \
    X(COPYSIGN_F, WORD, (A & 0x80000000U) | (B & 0x7fffffffU), "copysign.f32") \
    X(ADD_Z, FLUSHED, ZA + ZB, "add.ftz.f32 add.rn.ftz.f32") \
    X(SUB_Z, FLUSHED, ZA - ZB, "sub.ftz.f32 sub.rn.ftz.f32") \
    X(MUL_Z, FLUSHED, ZA * ZB, "mul.ftz.f32 mul.rn.ftz.f32") \
    X(DIV_Z, FLUSHED, ZA / ZB, "div.rn.ftz.f32 div.full.ftz.f32 div.approx.ftz.f32") \
    X(RCP_Z, FLUSHED, 1 / ZA, "rcp.rn.ftz.f32 rcp.approx.ftz.f32") \
    X(FMA_Z, FLUSHED, fmaf(ZA, ZB, ZC), "fma.rn.ftz.f32") \
    X(NEG_Z, FLOAT, -ZA, "neg.ftz.f32") \
    X(ABS_Z, FLOAT, fabsf(ZA), "abs.ftz.f32") \
    X(MIN_Z, WORD, least(flush(A), flush(B)), "min.ftz.f32") \
    X(MAX_Z, WORD, greatest(flush(A), flush(B)), "max.ftz.f32") \
    X(TEST_Z, WORD, HOLDS(ZA, ZB), REAL_TESTS(".ftz.f32")) \
    X(TEST_F, WORD, HOLDS(FA, FB), "setp.ne.f32 setp.equ.f32 setp.nan.f32 setp.num.f32") \
    X(TEST_D, WORD, HOLDS(DA, DB), REAL_TESTS(".f64")) \
    X(EQ_F, WORD, FA == FB, "setp.eq.f32") \
    X(LT_F, WORD, FA < FB, "setp.lt.f32") \
    X(LE_F, WORD, FA <= FB, "setp.le.f32") \
    X(GT_F, WORD, FA > FB, "setp.gt.f32") \
    X(GE_F, WORD, FA >= FB, "setp.ge.f32") \
    X(NEU_F, WORD, FA != FB, "setp.neu.f32") \
    X(LTU_F, WORD, !(FA >= FB), "setp.ltu.f32") \
    X(LEU_F, WORD, !(FA > FB), "setp.leu.f32") \
    X(GTU_F, WORD, !(FA <= FB), "setp.gtu.f32") \
    X(GEU_F, WORD, !(FA < FB), "setp.geu.f32") \
    X(FLOAT_OF_S, FLOAT, SA, "cvt.rn.f32.s32") \
    X(FLOAT_OF_U, FLOAT, A, "cvt.rn.f32.u32") \
    X(FLOAT_OF_D, FLOAT, DA, "cvt.rn.f32.f64") \
    X(FLOAT_OF_BFLOAT, WORD, A << 16, "cvt.f32.bf16") \
    X(FLOAT_OF_HALF, WORD, widen_half(A), "cvt.f32.f16") \
    X(DOUBLE_OF_F, DOUBLE, FA, "cvt.f64.f32") \
    X(ADD_D, DOUBLE, DA + DB, "add.f64 add.rn.f64") \
    X(SUB_D, DOUBLE, DA - DB, "sub.f64 sub.rn.f64") \
    X(MUL_D, DOUBLE, DA * DB, "mul.f64 mul.rn.f64") \
    X(DIV_D, DOUBLE, DA / DB, "div.rn.f64") \
    X(FMA_D, DOUBLE, fma(DA, DB, DC), "fma.rn.f64") \
    X(NEG_D, DOUBLE, -DA, "neg.f64") \
    X(ABS_D, DOUBLE, fabs(DA), "abs.f64") \
    X(DOUBLE_OF_S, DOUBLE, SA, "cvt.rn.f64.s32") \
    X(DOUBLE_OF_U, DOUBLE, A, "cvt.rn.f64.u32") \
    X(FLOAT_OF_S16, FLOAT, (int16_t)A, "cvt.rn.f32.s16") \
    X(FLOAT_OF_U16, FLOAT, (int32_t)(A & 0xffff), "cvt.rn.f32.u16") \
    X(SATURATE_F, WORD, lf_pick(FA > 1, 0x3f800000, lf_pick(FA > 0, A, 0)), "cvt.sat.f32.f32") \
    X(TRUNCATE_F, FLOAT, truncf(FA), "cvt.rzi.f32.f32") \
    X(FLOOR_F, FLOAT, floorf(FA), "cvt.rmi.f32.f32") \
    X(CEILING_F, FLOAT, ceilf(FA), "cvt.rpi.f32.f32") \
    X(ROUND_F, FLOAT, rintf(FA), "cvt.rni.f32.f32") \
    X(S_OF_F, WORD, signed_of(FA), "cvt.rzi.s32.f32 cvt.rzi.ftz.s32.f32") \
    X(U_OF_F, WORD, unsigned_of(FA), "cvt.rzi.u32.f32 cvt.rzi.ftz.u32.f32") \
    X(S_NEAR_F, WORD, signed_of(rintf(FA)), "cvt.rni.s32.f32 cvt.rni.ftz.s32.f32") \
    X(S_BELOW_F, WORD, signed_of(floorf(FA)), "cvt.rmi.s32.f32") \
    X(HALF_OF_F, WORD, narrow_to_half(FA), "cvt.rn.f16.f32") \
    X(BFLOAT_OF_F, WORD, narrow_to_bfloat(FA), "cvt.rn.bf16.f32") \
    X(BFLOATS_OF_F, WORD, narrow_to_bfloat(FA) << 16 | narrow_to_bfloat(FB), "cvt.rn.bf16x2.f32")

/* These take several times as long. */
#define LONGER_OPS(X) \
    X(DIV, WORD, lf_pick(B == 0, UINT32_MAX, quotient(A, B)), "div.u32") \
    X(DIV_S, WORD, lf_pick(B == 0, UINT32_MAX, signed_quotient(A, B)), "div.s32") \
    X(REM, WORD, A - quotient(A, B) * B, "rem.u32") \
    X(REM_S, WORD, A - signed_quotient(A, B) * B, "rem.s32") \
    X(POPC, WORD, __builtin_popcount(A), "popc.b32") \
    X(SQRT_F, FLOAT, sqrtf(FA), "sqrt.rn.f32 sqrt.approx.f32") \
    X(SQRT_Z, FLOAT, sqrtf(ZA), "sqrt.rn.ftz.f32 sqrt.approx.ftz.f32") \
    X(RSQRT_F, FLOAT, 1 / sqrt((double)FA), "rsqrt.approx.f32") \
    X(RSQRT_Z, FLOAT, 1 / sqrt((double)ZA), "rsqrt.approx.ftz.f32") \
    X(EX2_F, FLOAT, two_to(FA), "ex2.approx.f32") \
    X(EX2_Z, FLUSHED, two_to(FA), "ex2.approx.ftz.f32") \
    X(LG2_F, WORD, logarithm(FA), "lg2.approx.f32") \
    X(LG2_Z, WORD, logarithm(ZA), "lg2.approx.ftz.f32") \
    X(FMA_DOWN_F, WORD, fused_down(FA, FB, FC), "fma.rm.f32") \
    X(SQRT_D, DOUBLE, sqrt(DA), "sqrt.rn.f64") \
    X(RCP_D, DOUBLE, 1 / DA, "rcp.rn.f64") \
    X(HALVES_OF_F, WORD, narrow_to_half(FA) << 16 | narrow_to_half(FB), "cvt.rn.f16x2.f32") \
    X(ADD_H, WORD, PAIR(ON_HALVES, +), "add.f16 add.rn.f16 add.f16x2 add.rn.f16x2") \
    X(SUB_H, WORD, PAIR(ON_HALVES, -), "sub.f16 sub.rn.f16 sub.f16x2 sub.rn.f16x2") \
    X(MUL_H, WORD, PAIR(ON_HALVES, *), "mul.f16 mul.rn.f16 mul.f16x2 mul.rn.f16x2") \
    X(FMA_H, WORD, PAIR(FUSED_HALVES, _), "fma.rn.f16 fma.rn.f16x2") \
    X(ADD_G, WORD, PAIR(ON_BFLOATS, +), "add.bf16 add.rn.bf16 add.bf16x2 add.rn.bf16x2") \
    X(SUB_G, WORD, PAIR(ON_BFLOATS, -), "sub.bf16 sub.rn.bf16 sub.bf16x2 sub.rn.bf16x2") \
    X(MUL_G, WORD, PAIR(ON_BFLOATS, *), "mul.bf16 mul.rn.bf16 mul.bf16x2 mul.rn.bf16x2") \
    X(FMA_G, WORD, PAIR(FUSED_BFLOATS, _), "fma.rn.bf16 fma.rn.bf16x2")
/* clang-format on */

#define AS_NUMBER(name, kind, result, mnemonics) VECTOR_##name,
enum {
    NO_VECTOR_OP,
    VECTOR_OPS(AS_NUMBER) BEFORE_LONGER_OPS,
    LONGER_OPS(AS_NUMBER)
};

enum {
    STEPS_OF_LONGER_OP = 12
};

#define AS_ENTRY(name, kind, result, mnemonics) {VECTOR_##name, mnemonics},
static const struct {
    uint16_t number;
    const char *mnemonics;
} ops[] = {VECTOR_OPS(AS_ENTRY) LONGER_OPS(AS_ENTRY)};

const char *lf_vector_mnemonics(size_t index)
{
    return index < LF_COUNT(ops) ? ops[index].mnemonics : NULL;
}

lf_map lf_list_vector_ops(lf_arena *arena)
{
    lf_map numbers = {0};
    for (size_t i = 0; i < LF_COUNT(ops); i++)
        for (const char *at = ops[i].mnemonics; *at; at += strcspn(at, " "), at += *at == ' ')
            lf_map_put(arena, &numbers, at, strcspn(at, " "), &ops[i].number);
    return numbers;
}

uint16_t lf_parts_vector_op(const lf_ptx_instruction *instruction)
{
    const bool joins = instruction->input_count == 2;
    if (instruction->type.bits == 64)
        return joins ? VECTOR_JOIN64 : VECTOR_SPLIT64;
    return instruction->type.bits != 32 ? NO_VECTOR_OP : joins ? VECTOR_JOIN : VECTOR_SPLIT;
}

#define WORD(result) out.low[i] = (uint32_t)(result)
#define LONG(result) lf_set_lane(&out, (uint32_t)i, (uint64_t)(result))
#define FLOAT(result) WORD(lf_float_bits((float)(result)))
#define FLUSHED(result) WORD(flush(lf_float_bits((float)(result))))
#define PARTS(result) LONG(result)
#define DOUBLE(result) LONG(lf_double_bits((double)(result)))
enum {
    WORD_IS_WIDE = 0,
    FLOAT_IS_WIDE = 0,
    FLUSHED_IS_WIDE = 0,
    PARTS_IS_WIDE = 0,
    LONG_IS_WIDE = 1,
    DOUBLE_IS_WIDE = 1
};

#define AS_CASE(name, kind, result, mnemonics)                                                                         \
    case VECTOR_##name:                                                                                                \
        FOR_ALL_LANES(i)                                                                                               \
            kind(result);                                                                                              \
        wide = kind##_IS_WIDE;                                                                                         \
        break;

/* NOLINTNEXTLINE(readability-function-size): the tables above make its statements */
LF_VECTORISED static int32_t run_vectors(lf_warp *warp, int32_t first, int32_t end, uint32_t lanes)
{
    const lf_warp_step *const steps = warp->worker->executable->steps;
    lf_lanes out;
    for (; first < end; first++) {
        const lf_warp_step *step = &steps[first];
        const lf_lanes *a = lf_input(warp, step->near[1]), *b = lf_input(warp, step->near[2]);
        const lf_lanes *c = lf_input(warp, step->near[3]);
        bool wide;
        switch (step->vector_op) {
            VECTOR_OPS(AS_CASE)
            LONGER_OPS(AS_CASE)
        default:
            return first;
        }
        const uint32_t active =
            step->guarded ? lanes & (lf_true_lanes(lf_input(warp, step->guard)) ^ -(uint32_t)step->negated) : lanes;
        lf_lanes *to = &warp->registers[step->near[0]];
        lf_blend_words(to->low, out.low, active);
        if (wide)
            lf_blend_words(to->high, out.high, active);
        else if (step->vector_op == VECTOR_SPLIT || step->vector_op == VECTOR_SPLIT64)
            lf_blend_words(warp->registers[step->results[1]].low, out.high, active);
        if (step->vector_op > BEFORE_LONGER_OPS)
            warp->worker->fuel -= STEPS_OF_LONGER_OP;
    }
    return first;
}

int32_t lf_run_vectors(lf_warp *warp, int32_t first, int32_t end, uint32_t lanes)
{
    return run_vectors(warp, first, end, lanes);
}
