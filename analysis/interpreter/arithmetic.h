/* What one thread computes, by the PTX ISA. */
#ifndef ANALYSIS_INTERPRETER_ARITHMETIC_H
#define ANALYSIS_INTERPRETER_ARITHMETIC_H

#include "analysis/interpreter/lanes.h"
#include "readers/ptx/program.h"

enum {
    LF_MAX_INPUTS = 4
};

/* The low bits of a register as a value of this type. */
static inline uint64_t lf_extend(uint64_t value, lf_ptx_type type)
{
    if (type.bits < 1 || type.bits >= 64)
        return value;
    const uint64_t raised = value << (64 - type.bits);
    return type.kind == 's' ? (uint64_t)((int64_t)raised >> (64 - type.bits)) : raised >> (64 - type.bits);
}

/* scalars.c. Any function of one thread's operands, in the rounding mode of the CPU. */
uint64_t lf_compute(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS], uint32_t *carry);
/* What an atomic or a warp's reduction makes of the value so far and its operands. */
uint64_t lf_combine(const lf_ptx_instruction *instruction, uint64_t old, uint64_t operand, uint64_t second);

/* integers.c. These and those below take types that are not paired. */
uint64_t lf_compute_integer(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS],
                            uint32_t *carry);

/* reals.c */
double lf_decode_real(uint64_t bits, lf_ptx_type type);
uint64_t lf_encode_real(double real, lf_ptx_type type);
uint64_t lf_compute_real(const lf_ptx_instruction *instruction, const uint64_t inputs[LF_MAX_INPUTS]);
uint64_t lf_convert(const lf_ptx_instruction *instruction, uint64_t input);
/* LF_LESS, LF_EQUAL, LF_GREATER or LF_UNORDERED, for the source type. */
unsigned lf_order(const lf_ptx_instruction *instruction, uint64_t a, uint64_t b);

#endif
