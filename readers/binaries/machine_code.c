/* NVIDIA's encodings are those that nvdisasm prints beside each instruction. test_kernel_limits.py tries all on real
 * code. */
#include "readers/binaries/machine_code.h"

#include "support/text.h"

enum {
    ALWAYS = 7,               /* the predicate PT */
    LONGEST_GLANCE = 1 << 16, /* bytes; a kernel that has stored nothing by then is no stub */
    MAXWELL_JMX = 0xe20,
    FIRST_SM_OF_64_BITS = 50,
    FIRST_SM_OF_128_BITS = 70
};

/* Bits 0 to 8 are the operation, and bits 9 to 11 the kinds of its operands. */
static lf_effect volta_effect(uint64_t word, lf_effect outside_call)
{
    const unsigned operation = word & 0x1ff;
    switch (operation) {
    case 0x143: /* CALL.ABS */
        return outside_call;
    case 0x15c: /* BPT */
        return LF_EFFECT_TRAP;
    case 0x14e: /* LEPC */
    case 0x182: /* LDC */
    case 0x183: /* LDL */
    case 0x187: /* STL */
    case 0x1ac: /* LDCU */
    case 0x1c2: /* R2UR */
    case 0x1c3: /* S2UR */
        return LF_EFFECT_NONE;
    case 0x185: /* ST */
    case 0x186: /* STG */
    case 0x188: /* STS */
    case 0x18a: /* ATOM */
    case 0x18e: /* RED */
    case 0x1a6: /* REDG */
    case 0x1a8: /* ATOMG */
        return LF_EFFECT_STORE;
    default: /* arithmetic, then control, then textures and memory */
        return operation < 0x140 ? LF_EFFECT_NONE : operation < 0x160 ? LF_EFFECT_JUMP : LF_EFFECT_UNKNOWN;
    }
}

/* The operation is a prefix of varying length, from the top bit down. */
static lf_effect maxwell_effect(uint64_t word, lf_effect outside_call)
{
    const unsigned top = (unsigned)(word >> 48) & 0xfff8;
    if (top >> 4 == 0xe22 || top >> 4 == MAXWELL_JMX) /* JCAL, or a call by its address */
        return outside_call;
    if (top >> 4 == 0xe27) /* PRET, which only notes where to return */
        return LF_EFFECT_NONE;
    if (top >> 4 == 0xe3a) /* BPT */
        return LF_EFFECT_TRAP;
    if (top >> 9 == 0xe2 >> 1 || top == 0xf0f8) /* control, and SYNC */
        return LF_EFFECT_JUMP;
    if (top == 0xeed8 || top == 0xef58 || top == 0xebf8 || top >> 8 == 0xed || top >> 13 == 5)
        return LF_EFFECT_STORE;                                                        /* STG, STS, RED, ATOM and ST */
    const bool own = top == 0xef40 || top == 0xef50 || top == 0xef90 || top == 0xf0c8; /* LDL, STL, LDC and S2R */
    return top < 0x8000 || own ? LF_EFFECT_NONE : LF_EFFECT_UNKNOWN;
}

lf_body lf_sass_body(lf_bytes code, int64_t sm_number, lf_effect outside_call)
{
    const bool volta = sm_number >= FIRST_SM_OF_128_BITS;
    lf_glance glance = {0};
    if (sm_number < FIRST_SM_OF_64_BITS)
        return LF_BODY_UNKNOWN;
    for (size_t at = 0; at + 8 <= code.size; at += volta ? 16 : 8) {
        if (at >= LONGEST_GLANCE)
            return LF_BODY_UNKNOWN;
        if (!volta && at % 32 == 0) /* the schedule of the next three */
            continue;
        const uint64_t word = lf_u64(code, at);
        const lf_effect effect = volta ? volta_effect(word, outside_call) : maxwell_effect(word, outside_call);
        /* Maxwell's JCAL and BPT have no predicate. */
        const uint64_t predicate = volta ? word >> 12 & 0xf : word >> 52 == MAXWELL_JMX ? word >> 16 & 0xf : ALWAYS;
        if (!lf_glance_at(&glance, effect, predicate != ALWAYS))
            break;
    }
    return lf_body_seen(&glance);
}

enum {
    SOPP = 0x17f, /* the top 9 bits */
    SOP1 = 0x17d,
    LITERAL = 0xff,
    PROLOGUE_WORDS = 32
};

/* An s_nop, an s_mov or scalar arithmetic, of one word: what sets up the scratch memory or a trap's argument. */
static bool is_prologue(uint32_t word)
{
    if (word >> 23 == SOPP)
        return (word >> 16 & 0x7f) == 0;
    if ((word & 0xff) == LITERAL)
        return false;
    if (word >> 23 == SOP1)
        return (word >> 8 & 0xff) <= 4;
    return word >> 30 == 2 && word >> 28 != 0xb && (word >> 8 & 0xff) != LITERAL;
}

/* Instructions vary in length, so this decodes only the first few. */
lf_body lf_amdgpu_body(lf_bytes code, const char *arch)
{
    const bool renumbered = lf_after_prefix(arch, "gfx11") || lf_after_prefix(arch, "gfx12");
    const uint32_t end = renumbered ? 0xbfb00000 : 0xbf810000, trap = renumbered ? 0xbf900002 : 0xbf920002;
    const uint32_t set_register = 0xb9800000; /* gfx125x starts with an s_setreg_imm32_b32, of two words */
    size_t at = lf_after_prefix(arch, "gfx125") && (lf_u32(code, 0) & 0xffff0000) == set_register ? 2 : 0;
    while (at < PROLOGUE_WORDS && is_prologue(lf_u32(code, 4 * at)))
        at++;
    if (lf_u32(code, 4 * at) == trap || lf_u32(code, 4 * at) == end)
        return lf_u32(code, 4 * at) == trap ? LF_BODY_TRAPS : LF_BODY_EMPTY;
    /* A store with its address takes 5 words. Less may be a prologue that we do not know. */
    for (const size_t last = at + 5; at < last; at++)
        if (4 * at >= code.size || lf_u32(code, 4 * at) == end)
            return LF_BODY_UNKNOWN;
    return LF_BODY_WORKS;
}
