/* Each mnemonic that has a vector form gives what the scalar one does, and only in the lanes that take part. */
#include "analysis/interpreter/run.h"
#include "tests/support/instructions.h"

static test_format format_of(lf_ptx_type type)
{
    if (type.kind == 'f')
        return type.bits == 64 ? TEST_DOUBLE : TEST_FLOAT;
    return type.kind == 'h' ? TEST_HALF : type.kind == 'g' ? TEST_BFLOAT : TEST_INTEGER;
}

static void check_mnemonic(const char *mnemonic, const test_operands by_format[], int32_t steps_of_frame)
{
    lf_ptx_instruction decoded = {0};
    lf_ptx_decode((lf_token){LF_TOKEN_WORD, mnemonic, strlen(mnemonic), 0}, &decoded);
    const lf_ptx_op op = decoded.op;
    const bool logical = decoded.type.kind == 'p', tests = logical || op == LF_OP_SETP;
    const char *code =
        lf_arena_printf(test_arena(), "@!%%qc %s %s, %s%s%s", mnemonic, tests ? "%p" : "%d", logical ? "%qa" : "%a",
                        op == LF_OP_MOV ? ""
                        : logical       ? ", %qb"
                                        : ", %b",
                        op == LF_OP_SELP  ? ", %qa"
                        : op == LF_OP_MAD ? ", %e"
                                          : "");
    const test_operands operands = by_format[format_of(decoded.source_type)];
    const test_result result = {tests ? TEST_INTEGER : format_of(decoded.type),
                                tests ? 1 : decoded.type.bits << (decoded.suffixes & LF_PTX_WIDE ? 1 : 0),
                                op == LF_OP_EX2 || op == LF_OP_LG2};
    CHECK_INT(test_run_code(code, operands, false, operands.expected), steps_of_frame + 1);
    test_run_code(code, operands, true, operands.expected);
    test_check_code(code, operands, result, __FILE__, __LINE__);
}

static void vector_forms_equal_scalar_ones(void)
{
    test_operands by_format[TEST_BFLOAT + 1];
    for (size_t i = 0; i < LF_COUNT(by_format); i++)
        by_format[i] = test_some_operands((test_format)i);
    const int32_t steps_of_frame = test_run_code("", by_format[0], false, by_format[0].expected);
    const char *names;
    for (size_t i = 0; (names = lf_vector_mnemonics(i)); i++)
        for (; *names; names += strcspn(names, " "), names += *names == ' ')
            check_mnemonic(lf_arena_substring(test_arena(), names, strcspn(names, " ")), by_format, steps_of_frame);
}

TEST_SUITE(vector_instructions, TEST(vector_forms_equal_scalar_ones))
