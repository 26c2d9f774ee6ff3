/*
 * The common instructions, on all lanes at once. Each must compute what integers.c and reals.c do. The bits of a
 * register above a narrow type mean nothing, so 16-bit sums share the code of 32-bit ones.
 */
#include <math.h>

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

/* clang-format off */
#define VECTOR_OPS(X) \
    X(MOV, WORD, A, "mov.u32 mov.b32 mov.s32 mov.f32 mov.u16 mov.b16 mov.pred cvt.u32.u64") \
    X(MOV64, LONG, LA, "mov.u64 mov.b64 mov.s64 mov.f64 cvta.to.global.u64 cvta.global.u64") \
    X(ADD, WORD, A + B, "add.s32 add.u32 add.s16 add.u16") \
    X(SUB, WORD, A - B, "sub.s32 sub.u32 sub.s16 sub.u16") \
    X(NEG, WORD, 0 - A, "neg.s32") \
    X(MUL, WORD, A * B, "mul.lo.s32 mul.lo.u32 mul.lo.s16") \
    X(MAD, WORD, A * B + C, "mad.lo.s32 mad.lo.u32 mad.lo.s16") \
    X(MUL_HIGH, WORD, (uint64_t)A * B >> 32, "mul.hi.u32") \
    X(MUL_HIGH_S, WORD, (int64_t)SA * SB >> 32, "mul.hi.s32") \
    X(MUL_WIDE, LONG, (uint64_t)A * B, "mul.wide.u32") \
    X(MUL_WIDE_S, LONG, (int64_t)SA * SB, "mul.wide.s32") \
    X(MUL_WIDE16, WORD, (A & 0xffff) * (B & 0xffff), "mul.wide.u16") \
    X(MAD_WIDE, LONG, (uint64_t)A * B + LC, "mad.wide.u32") \
    X(MAD_WIDE_S, LONG, (uint64_t)((int64_t)SA * SB) + LC, "mad.wide.s32") \
    X(DIV, WORD, B ? A / B : UINT32_MAX, "div.u32") \
    X(DIV_S, WORD, SB == 0 ? UINT32_MAX : SB == -1 ? 0 - A : (uint32_t)(SA / SB), "div.s32") \
    X(REM, WORD, B ? A % B : A, "rem.u32") \
    X(REM_S, WORD, SB == 0 ? SA : SB == -1 ? 0 : SA % SB, "rem.s32") \
    X(MIN, WORD, A < B ? A : B, "min.u32") \
    X(MAX, WORD, A > B ? A : B, "max.u32") \
    X(MIN_S, WORD, SA < SB ? A : B, "min.s32") \
    X(MAX_S, WORD, SA > SB ? A : B, "max.s32") \
    X(AND, WORD, A & B, "and.b32 and.b16 and.pred") \
    X(OR, WORD, A | B, "or.b32 or.b16 or.pred") \
    X(XOR, WORD, A ^ B, "xor.b32 xor.b16 xor.pred") \
    X(NOT, WORD, ~A, "not.b32") \
    X(NOT_P, WORD, A == 0, "not.pred") \
    X(SHL, WORD, (A << (B & 31)) & -(uint32_t)(B < 32), "shl.b32 shl.b16") \
    X(SHR, WORD, (A >> (B & 31)) & -(uint32_t)(B < 32), "shr.u32 shr.b32") \
    X(SHR16, WORD, ((A & 0xffff) >> (B & 31)) & -(uint32_t)(B < 32), "shr.u16") \
    X(SHR_S, WORD, SA >> (B < 31 ? B : 31), "shr.s32") \
    X(SELP, WORD, pick(C != 0, A, B), "selp.b32 selp.u32 selp.s32 selp.f32 selp.b16 selp.u16") \
    X(SELP64, LONG, (uint64_t)pick(C != 0, a->high[i], b->high[i]) << 32 | pick(C != 0, A, B), "selp.b64 selp.u64 selp.f64") \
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
    X(WIDEN, LONG, A, "cvt.u64.u32") \
    X(WIDEN_S, LONG, (int64_t)SA, "cvt.s64.s32") \
    X(WIDEN16, WORD, A & 0xffff, "cvt.u32.u16 cvt.u16.u32") \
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
    X(EQ16, WORD, ((A ^ B) & 0xffff) == 0, "setp.eq.s16") \
    X(NE16, WORD, ((A ^ B) & 0xffff) != 0, "setp.ne.s16") \
    X(EQ64, WORD, LA == LB, "setp.eq.s64 setp.eq.u64 setp.eq.b64") \
    X(NE64, WORD, LA != LB, "setp.ne.s64 setp.ne.u64 setp.ne.b64") \
    X(LT64, WORD, LA < LB, "setp.lt.u64") \
    X(GE64, WORD, LA >= LB, "setp.ge.u64") \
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
    X(MIN_F, WORD, pick(FA == FB, A | B, pick((FA < FB) | (isnan(FB) != 0), A, B)), "min.f32") \
    X(MAX_F, WORD, pick(FA == FB, A & B, pick((FA > FB) | (isnan(FB) != 0), A, B)), "max.f32") \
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
    X(FMA_D, DOUBLE, fma(DA, DB, DC), "fma.rn.f64")
/* clang-format on */

#define AS_NUMBER(name, kind, result, mnemonics) VECTOR_##name,
enum {
    NO_VECTOR_OP,
    VECTOR_OPS(AS_NUMBER)
};

lf_map lf_list_vector_ops(lf_arena *arena)
{
#define AS_ENTRY(name, kind, result, mnemonics) {VECTOR_##name, mnemonics},
    static const struct {
        uint16_t number;
        const char *mnemonics;
    } ops[] = {VECTOR_OPS(AS_ENTRY)};
    lf_map numbers = {0};
    for (size_t i = 0; i < LF_COUNT(ops); i++)
        for (const char *at = ops[i].mnemonics; *at; at += strcspn(at, " "), at += *at == ' ')
            lf_map_put(arena, &numbers, at, strcspn(at, " "), &ops[i].number);
    return numbers;
}

#define pick lf_pick

LF_INLINE uint32_t widen_half(uint32_t half)
{
    const uint32_t size = half & 0x7fff, subnormal = lf_float_bits((float)(int32_t)size * 0x1p-24F);
    const uint32_t normal = (size << 13) + pick(size >= 0x7c00, 224U << 23, 112U << 23);
    return (half & 0x8000) << 16 | pick(size < 0x400, subnormal, normal);
}

#define WORD(result) out.low[i] = (uint32_t)(result)
#define LONG(result) lf_set_lane(&out, (uint32_t)i, (uint64_t)(result))
#define FLOAT(result) WORD(lf_float_bits((float)(result)))
#define DOUBLE(result) LONG(lf_double_bits((double)(result)))
enum {
    WORD_IS_WIDE = 0,
    FLOAT_IS_WIDE = 0,
    LONG_IS_WIDE = 1,
    DOUBLE_IS_WIDE = 1
};

#define AS_CASE(name, kind, result, mnemonics)                                                                         \
    case VECTOR_##name:                                                                                                \
        FOR_ALL_LANES(i)                                                                                               \
            kind(result);                                                                                              \
        wide = kind##_IS_WIDE;                                                                                         \
        break;

LF_VECTORISED int32_t lf_run_vectors(lf_warp *warp, int32_t first, int32_t end, uint32_t lanes)
{
    const lf_step *const steps = warp->worker->executable->steps;
    lf_lanes out;
    for (; first < end; first++) {
        const lf_step *step = &steps[first];
        const lf_lanes *a = lf_input(warp, step->near[1]), *b = lf_input(warp, step->near[2]);
        const lf_lanes *c = lf_input(warp, step->near[3]);
        bool wide;
        switch (step->vector_op) {
            VECTOR_OPS(AS_CASE)
        default:
            return first;
        }
        const uint32_t active =
            step->guarded ? lanes & (lf_true_lanes(lf_input(warp, step->guard)) ^ -(uint32_t)step->negated) : lanes;
        lf_lanes *to = &warp->registers[step->near[0]];
        lf_blend_words(to->low, out.low, active);
        if (wide)
            lf_blend_words(to->high, out.high, active);
    }
    return first;
}
