/* The warnings on sectors, banks and divergence, against costs that are worked out in the comments. */
#include "tests/support/ptx.h"

/* The first line of a body. */
enum {
    LINE = 9
};

/* For 2^20 items in blocks of 256, with n at that and m as given. */
static const lf_code_analysis *analysed(const char *body, int64_t m)
{
    const lf_argument arguments[] = {{.index = 2, .value = 1 << 20}, {.index = 3, .value = (double)m}};
    lf_code_options options = LF_CODE_OPTIONS_INIT;
    options.work = (lf_dim3){1 << 20, 1, 1};
    options.arguments = arguments;
    options.argument_count = LF_COUNT(arguments);
    const char *text = lf_arena_printf(test_arena(), "%s.file 1 \"k.cu\"\n", test_ptx("", body));
    const lf_ptx *ptx;
    const lf_code_analysis *analysis;
    REQUIRE_OK(lf_ptx_parse("k.ptx", text, strlen(text), &ptx, &test_error));
    test_keep(ptx);
    REQUIRE_OK(lf_ptx_analyse(ptx, 0, &options, &analysis, &test_error));
    test_keep(analysis);
    return analysis;
}

static void check_one(const lf_code_analysis *analysis, const char *id, int64_t line, const char *part)
{
    REQUIRE(analysis->warning_count == 1);
    CHECK_TEXT(analysis->warnings[0]->id, id);
    CHECK_INT(analysis->warnings[0]->place.line, line);
    CHECK_CONTAINS(analysis->warnings[0]->message, part);
}

#define CHECK_QUIET(analysis) CHECK_INT((int64_t)(analysis)->warning_count, 0)
#define REPEAT(trips, body)                                                                                            \
    "mov.u32 %j, 0; again:" body "add.s32 %j, %j, 1; setp.lt.s32 %q, %j, " trips "; @%q bra again;"

/* 32 words fill 4 sectors of 32 bytes. At a stride of m they touch 4m, up to one each. */
static void sectors(void)
{
    const char *strided = "mul.lo.s32 %k, %i, %m;\n" PTX_STORE("%k");
    CHECK_QUIET(analysed(strided, 0));
    CHECK_QUIET(analysed(strided, 1));
    CHECK_QUIET(analysed(strided, -1));
    check_one(analysed(strided, 2), "uncoalesced", LINE + 1, "2 elements apart, so a warp takes 8 sectors where 4");
    check_one(analysed(strided, 5), "uncoalesced", LINE + 1, "20 sectors where 4");
    check_one(analysed(strided, 100), "uncoalesced", LINE + 1, "32 sectors where 4");
    /* Of 16 bytes each, they fill 16. */
    check_one(analysed("mad.wide.s32 %a, %i, 64, %in; ld.global.v4.u32 {%r3,%r4,%r5,%r6}, [%a];", 0), "uncoalesced",
              LINE, "32 sectors where 16");
    /* A shift costs a fifth sector, and a gather's cost is that of the data. */
    CHECK_QUIET(analysed("add.s32 %k, %i, 1;" PTX_LOAD("%k"), 0));
    CHECK_QUIET(analysed(PTX_LOAD("%i") PTX_STORE("%r0"), 0));
}

/* The store wastes 28 sectors, of 32 + 4m. */
static void a_rare_access_does_no_harm(void)
{
    const char *body = REPEAT("%m", PTX_LOAD("%i")) "shl.b32 %k, %i, 5;" PTX_STORE("%k");
    check_one(analysed(body, 50), "uncoalesced", LINE, "A store");
    CHECK_QUIET(analysed(body, 70));
}

static void the_worst_lines_come_first_and_once(void)
{
#define STRIDED(line, stride) ".loc 1 " #line " 1\nmul.lo.s32 %k, %i, " #stride ";" PTX_LOAD("%k")
    const lf_code_analysis *analysis =
        analysed(STRIDED(1, 4) STRIDED(2, 9) STRIDED(2, 9) STRIDED(3, 6) STRIDED(4, 16) STRIDED(5, 1), 0);
    REQUIRE(analysis->warning_count == 3);
    for (size_t i = 0; i < 3; i++) /* they waste 12, 56, 20, 28 and 0 sectors */
        CHECK_INT(analysis->warnings[i]->place.line, ((const int64_t[]){2, 4, 3})[i]);
}

#define TILE ".shared .align 16 .b8 tile[40000]; mov.u32 %r4, tile;"

/* Words at a stride of m fall on 32 / gcd(m, 32) banks. */
static void banks(void)
{
    const char *words = TILE "mul.lo.s32 %k, %t, %m; mad.lo.s32 %k, %k, 4, %r4;\nst.shared.u32 [%k], %i;";
    const int64_t free_strides[] = {0, 1, 3, 33};
    for (size_t i = 0; i < LF_COUNT(free_strides); i++)
        CHECK_QUIET(analysed(words, free_strides[i]));
    check_one(analysed(words, 2), "bank-conflict", LINE + 1, " 2-way");
    check_one(analysed(words, 12), "bank-conflict", LINE + 1, " 4-way");
    check_one(analysed(words, 32), "bank-conflict", LINE + 1, " 32-way");
}

/* Bytes of one word share its bank. Vectors of 16 bytes are served for 8 lanes at once. */
static void banks_of_other_widths(void)
{
    CHECK_QUIET(analysed(TILE "add.s32 %k, %t, %r4; ld.shared.u8 %r0, [%k];", 0));
    const char *vectors =
        TILE "mul.lo.s32 %k, %t, %m; mad.lo.s32 %k, %k, 16, %r4; ld.shared.v4.u32 {%r3,%r5,%r6,%r7}, [%k];";
    CHECK_QUIET(analysed(vectors, 1));
    CHECK_QUIET(analysed(vectors, 9));
    check_one(analysed(vectors, 2), "bank-conflict", LINE, " 2-way");
    check_one(analysed(vectors, 8), "bank-conflict", LINE, " 8-way");
}

static void conflicts_that_are_rare_or_from_data_are_not_blamed(void)
{
    CHECK_QUIET(analysed(TILE "mad.lo.s32 %k, %t, 8, %r4; st.shared.u32 [%k], %i;" REPEAT("20", ""), 0));
    CHECK_QUIET(
        analysed(TILE PTX_LOAD("%i") "and.b32 %k, %r0, 255; mad.lo.s32 %k, %k, 128, %r4; st.shared.u32 [%k], %i;", 0));
}

/* The threads with a bit of m skip 3,000 instructions, beside which the other few do not count. */
static void divergence(void)
{
    const char *body = "and.b32 %k, %t, %m; setp.ne.s32 %p, %k, 0;\n@%p bra done;\n" REPEAT("1000", "");
    check_one(analysed(body, 1), "divergence", LINE + 1, "50%");
    check_one(analysed(body, 3), "divergence", LINE + 1, "75%");
    check_one(analysed(body, 31), "divergence", LINE + 1, "97%");
    CHECK_QUIET(analysed(body, 0));
    CHECK_QUIET(analysed(body, 32)); /* whole warps */
}

static void short_branches_and_those_on_data_are_not_blamed(void)
{
    CHECK_QUIET(analysed(REPEAT("100", "") "setp.ne.s32 %p, %t, 0; @%p bra done;" PTX_STORE("%r1"), 0));
    CHECK_QUIET(
        analysed(PTX_LOAD("%i") "and.b32 %k, %r0, 1; setp.ne.s32 %p, %k, 0; @%p bra done;" REPEAT("1000", ""), 0));
}

TEST_SUITE(ptx_warnings, TEST(sectors), TEST(a_rare_access_does_no_harm), TEST(the_worst_lines_come_first_and_once),
           TEST(banks), TEST(banks_of_other_widths), TEST(conflicts_that_are_rare_or_from_data_are_not_blamed),
           TEST(divergence), TEST(short_branches_and_those_on_data_are_not_blamed))
