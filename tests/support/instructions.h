/* Property tests of the interpreter's instructions: many operands, and for each what plain C makes of them. */
#ifndef TESTS_SUPPORT_INSTRUCTIONS_H
#define TESTS_SUPPORT_INSTRUCTIONS_H

#include "analysis/interpreter/lanes.h"
#include "tests/support/testing.h"

typedef enum test_format {
    TEST_INTEGER,
    TEST_FLOAT,
    TEST_DOUBLE,
    TEST_HALF, /* the operands of these two are pairs */
    TEST_BFLOAT
} test_format;

typedef struct test_operands {
    size_t count;
    uint64_t (*values)[4];
    uint64_t *expected;
} test_operands;

/* All pairs of edge values, and then random ones. The bits above a narrow value are random too. */
test_operands test_some_operands(test_format format);
/* The first operand takes all 16-bit values. */
test_operands test_all_operands(test_format format);

/* How results are compared. Any NaN stands for another. */
typedef struct test_result {
    test_format format;
    int32_t bits;
    uint64_t slack; /* in units of the last place */
} test_result;

/*
 * `code` reads %a, %b, %c and %e, and the predicates %qa, %qb and %qc, which are the last bits of the first three. It
 * writes %d, or %p for 1. Each thread has its own operands. Returns how many steps have a vector form.
 */
int32_t test_run_code(const char *code, test_operands operands, bool scalar, uint64_t *results);
/* In the vector forms and in the scalar ones. */
void test_check_code(const char *code, test_operands operands, test_result result, const char *file, int line);

/* `reference` may name the operands A, B, C and E. */
#define A (operands.values[row][0])
#define B (operands.values[row][1])
#define C (operands.values[row][2])
#define E (operands.values[row][3])
#define CHECK_CODE(code, result, reference)                                                                            \
    for (size_t row = 0; row < operands.count || (test_check_code(code, operands, result, __FILE__, __LINE__), false); \
         row++)                                                                                                        \
    operands.expected[row] = (uint64_t)(reference)

#define BITS(count) ((test_result){TEST_INTEGER, count, 0})
#define REAL(format, count) ((test_result){format, count, 0})
#define UNARY(mnemonic) mnemonic " %d, %a"
#define BINARY(mnemonic) mnemonic " %d, %a, %b"
#define TERNARY(mnemonic) mnemonic " %d, %a, %b, %c"

#endif
