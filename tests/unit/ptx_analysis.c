#include "support/error.h"
#include "tests/support/ptx.h"

enum {
    ITEMS = 1 << 20,
    NOT_GIVEN = INT32_MIN
};

static lf_status try_text(const char *text, size_t size, const lf_code_options *options,
                          const lf_code_analysis **analysis)
{
    const lf_ptx *ptx;
    LF_TRY(lf_ptx_parse("k.ptx", text, size, &ptx, &test_error));
    const lf_status status = lf_ptx_analyse(ptx, 0, options, analysis, &test_error);
    lf_free(ptx);
    if (status == LF_OK)
        test_keep(*analysis);
    return status;
}

/* With n missing, and m too if it is NOT_GIVEN. */
static const lf_code_analysis *analysed(const char *body, int64_t m)
{
    const lf_argument argument = {.index = 3, .value = (double)m};
    lf_code_options options = LF_CODE_OPTIONS_INIT;
    options.work = (lf_dim3){ITEMS, 1, 1};
    options.arguments = &argument;
    options.argument_count = m != NOT_GIVEN;
    const char *text = test_ptx("", body);
    const lf_code_analysis *analysis;
    REQUIRE_OK(try_text(text, strlen(text), &options, &analysis));
    return analysis;
}

static const lf_access *only_load(const lf_code_analysis *analysis)
{
    REQUIRE(analysis->traits->load_count == 1);
    return analysis->traits->loads;
}

/* Each remark's argument, or else its id. */
static const char *listed(const lf_code_remark *const *remarks, size_t count)
{
    lf_list names = {0};
    for (size_t i = 0; i < count; i++)
        lf_list_push(test_arena(), &names, remarks[i]->argument ? remarks[i]->argument : remarks[i]->id);
    return lf_list_join(test_arena(), &names, ", ", ", ");
}

#define UNKNOWNS(analysis) listed((analysis)->unknowns, (analysis)->unknown_count)
#define WARNINGS(analysis) listed((analysis)->warnings, (analysis)->warning_count)

static const char *refusal(const char *text)
{
    const lf_code_analysis *analysis;
    return try_text(text, strlen(text), NULL, &analysis) == LF_OK ? "accepted" : test_error.message;
}

static void copy(void)
{
    const lf_code_analysis *analysis =
        analysed(PTX_CHECK "\n" PTX_LOAD("%i") "fma.rn.f32 %r0, %r0, 1.5, 0f3F800000;" PTX_STORE("%i"), NOT_GIVEN);
    const lf_traits *traits = analysis->traits;
    CHECK_NEAR(only_load(analysis)->count, 1, 0);
    CHECK_INT(only_load(analysis)->bytes, 4);
    CHECK_INT(only_load(analysis)->stride_x, 1);
    CHECK_NEAR(traits->bytes_moved, 8.0 * ITEMS, 0);
    CHECK_NEAR(traits->flops, 2.0 * ITEMS, 0);
    CHECK_NEAR(traits->instructions, 6, 0); /* three mad, setp, bra and fma */
    CHECK_INT(traits->grid_stride, 0);
    CHECK_INT(analysis->block_dimensions, 1);
    CHECK_INT(analysis->accesses[0]->place.line, 10);
    CHECK_INT(analysis->accesses[1]->parameter, 1);
    CHECK_TEXT(UNKNOWNS(analysis), "");
    CHECK_TEXT(WARNINGS(analysis), "");
}

static void strides_of_any_affine_address(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        const int x = (int)random_between(&seed, -300, 300), y = (int)random_between(&seed, -9000, 9000);
        const char *index = lf_arena_printf(test_arena(), "mul.lo.s32 %%k, %%i, %d; mad.lo.s32 %%k, %%j, %%m, %%k;", x);
        const lf_code_analysis *analysis =
            analysed(lf_arena_printf(test_arena(), "%s%s%s", PTX_ROW, index, "add.s32 %k, %k, %n;" PTX_LOAD("%k")), y);
        CHECK_INT(only_load(analysis)->stride_x, abs(x));
        CHECK_INT(only_load(analysis)->stride_y, abs(y));
        CHECK_INT(analysis->census->resolved, 1);
    }
}

static void missing_arguments_and_gathers(void)
{
    const lf_code_analysis *scaled = analysed("mul.lo.s32 %k, %i, %m;" PTX_LOAD("%k"), NOT_GIVEN);
    CHECK_INT(only_load(scaled)->stride_x, LF_UNKNOWN);
    CHECK_TEXT(UNKNOWNS(scaled), "--arg 3=VALUE");
    CHECK_INT(scaled->census->symbolic, 1);

    const lf_code_analysis *gather = analysed(PTX_LOAD("%i") PTX_STORE("%r0"), NOT_GIVEN);
    CHECK_INT(gather->traits->stores[0].stride_x, LF_UNKNOWN);
    CHECK_TEXT(UNKNOWNS(gather), "gather");

    /* An offset that is loaded, and the same for the whole block. */
    const lf_code_analysis *offset = analysed(PTX_LOAD("%r1") "add.s32 %k, %r0, %t;" PTX_STORE("%k"), NOT_GIVEN);
    CHECK_INT(offset->traits->stores[0].stride_x, 1);
}

static void a_stride_that_a_branch_chooses(void)
{
    const char *body = "mov.u32 %k, %i; setp.eq.s32 %p, %m, 0; @%p bra go; shl.b32 %k, %i, 3; go:" PTX_LOAD("%k");
    CHECK_INT(only_load(analysed(body, 0))->stride_x, 1);
    CHECK_INT(only_load(analysed(body, 1))->stride_x, 8);
    CHECK_INT(only_load(analysed(body, NOT_GIVEN))->stride_x, LF_UNKNOWN);
    const char *selected = "setp.eq.s32 %p, %m, 0; shl.b32 %j, %i, 3; selp.b32 %k, %i, %j, %p;" PTX_LOAD("%k");
    CHECK_TEXT(UNKNOWNS(analysed(selected, NOT_GIVEN)), "--arg 3=VALUE");
}

/* The reference is the same loop in C. */
static void trips_of_any_counted_loop(void)
{
    uint64_t seed = 2;
    for (int round = 0; round < 60; round++) {
        const int first = (int)random_between(&seed, -50, 50), step = (int)random_between(&seed, 1, 7);
        const int end = (int)random_between(&seed, 0, round % 2 ? 30 : 3000);
        const int spread = (int)random_between(&seed, 0, 2), split = (int)random_between(&seed, 0, end);
        const bool inclusive = random_between(&seed, 0, 1);
        double loads = 0;
        for (int thread = 0; thread < 256; thread++)
            for (int k = first + spread * thread; inclusive ? k <= end : k < end; k += step)
                loads += k < split ? 1 : 2;
        const char *body = lf_arena_printf(
            test_arena(),
            "mad.lo.s32 %%k, %%t, %d, %d; again: setp.%s.s32 %%p, %%k, %%m; @%%p bra over; %s"
            "setp.lt.s32 %%q, %%k, %d; @!%%q ld.global.u32 %%r0, [%%a+4]; add.s32 %%k, %%k, %d; bra again; over: %s",
            spread, first, inclusive ? "gt" : "ge", PTX_LOAD("%i"), split, step, PTX_STORE("%i"));
        const lf_traits *traits = analysed(body, end)->traits;
        CHECK_NEAR(traits->load_count ? traits->loads[0].count : 0, loads / 256, 1e-3);
        CHECK_NEAR(traits->stores[0].count, 1, 0);
    }
}

#define LOOP(name, counter, bound, body)                                                                               \
    "mov.u32 " counter ", 0;" name ":" body "add.s32 " counter ", " counter ", 1; setp.lt.s32 %p, " counter ", " bound \
    "; @%p bra " name ";"

static void long_nested_loops_are_not_run_out(void)
{
    const char *body = LOOP("a", "%j", "%m", LOOP("b", "%k", "%m", LOOP("c", "%r4", "%m", PTX_LOAD("%i"))));
    CHECK_NEAR(only_load(analysed(body, 100000))->count, 1e15, 1e3); /* the sum over threads is rounded */
    CHECK_NEAR(only_load(analysed(body, NOT_GIVEN))->count, LF_UNKNOWN, 0);
    CHECK_INT(only_load(analysed(body, NOT_GIVEN))->stride_x, 1);
}

static void loops_without_a_count(void)
{
    const lf_code_analysis *search = analysed(LOOP("a", "%k", "%r0", PTX_LOAD("%i")) PTX_STORE("%i"), NOT_GIVEN);
    CHECK_TEXT(UNKNOWNS(search), "data-dependent-loop");
    CHECK_NEAR(only_load(search)->count, LF_UNKNOWN, 0);
    CHECK_NEAR(search->traits->stores[0].count, 1, 0);
    CHECK_TEXT(UNKNOWNS(analysed("again:" PTX_LOAD("%i") "bra again;", NOT_GIVEN)), "uncounted-loop");
}

/* Each leap must leave the counters where the trips would have. */
static void what_follows_a_long_loop(void)
{
    const char *body = LOOP("a", "%k", "%m", "add.s32 %j, %i, %k;" PTX_LOAD("%j")) "b:" PTX_STORE(
        "%i") "sub.s32 %k, %k, 50000; setp.gt.s32 %p, %k, 0; @%p bra b;";
    const lf_traits *traits = analysed(body, 150000)->traits;
    CHECK_NEAR(traits->loads[0].count, 150000, 0);
    CHECK_NEAR(traits->stores[0].count, 3, 0);
    CHECK_NEAR(traits->bytes_moved, 4.0 * (ITEMS + 149999) + 4.0 * ITEMS, 0);
}

static void triangular_and_periodic_loops(void)
{
    const char *triangle = LOOP("a", "%j", "%m", "add.s32 %r4, %j, 1;" LOOP("b", "%k", "%r4", PTX_LOAD("%i")));
    CHECK_NEAR(only_load(analysed(triangle, 5000))->count, 5000 * 5001 / 2.0, 1);
    const char *fourth =
        LOOP("a", "%k", "%m", "and.b32 %j, %k, 3; setp.ne.s32 %q, %j, 0; @%q bra on;" PTX_LOAD("%i") "on:");
    CHECK_NEAR(only_load(analysed(fourth, 100000))->count, 25000, 2);
}

/* A leap cannot move these, and must notice. */
static void counters_in_floats_and_in_memory(void)
{
    const char *real = "mov.f32 %k, 0f00000000; cvt.rn.f32.s32 %j, %m; a:" PTX_LOAD(
        "%i") "add.f32 %k, %k, 0f3F000000; setp.lt.f32 %p, %k, %j; @%p bra a;";
    CHECK_NEAR(only_load(analysed(real, 300))->count, 600, 0);
    const char *kept = ".local .align 4 .b8 own[4]; st.local.u32 [own], 0; a:" PTX_LOAD(
        "%i") "ld.local.u32 %k, [own]; add.s32 %k, %k, 1; st.local.u32 [own], %k; setp.lt.s32 %p, %k, %m; @%p bra a;";
    CHECK_NEAR(only_load(analysed(kept, 300))->count, 300, 0);
}

static void data_pass_assertions(void)
{
#define ODD PTX_LOAD("%i") "and.b32 %k, %r0, 1; setp.ne.s32 %p, %k, 0;"
    CHECK_NEAR(analysed(ODD "@%p trap;" PTX_STORE("%i"), 0)->traits->stores[0].count, 1, 0);
    CHECK_NEAR(analysed(ODD "@%p bra on; trap; on:" PTX_STORE("%i"), 0)->traits->stores[0].count, 1, 0);
}

static void grid_stride_loop(void)
{
    const lf_code_analysis *analysis = analysed("mov.u32 %r3, %nctaid.x; again:" PTX_CHECK PTX_LOAD("%i")
                                                    PTX_STORE("%i") "mad.lo.s32 %i, %r2, %r3, %i; bra again;",
                                                NOT_GIVEN);
    CHECK_INT(analysis->traits->grid_stride, 1);
    CHECK_NEAR(only_load(analysis)->count, 1, 0);
    CHECK_TEXT(UNKNOWNS(analysis), "");
}

static void other_ways_to_memory(void)
{
    const lf_code_analysis *analysis = analysed(
        ".shared .align 16 .b8 tile[16384]; mov.u64 %b, tile; mad.wide.u32 %b, %t, 16, %b;"
        "mad.wide.s32 %a, %i, 16, %in; cp.async.cg.shared.global [%b], [%a], 16; cp.async.wait_all; bar.sync 0;"
        "bar.warp.sync -1; cvta.shared.u64 %b, %b; ld.u32 %r0, [%b]; ld.nc.L1::no_allocate.v4.u32 {%r3,%r4,%r5,_}, "
        "[%a];"
        "setp.eq.u32 %p, %t, 0; @%p red.global.add.u32 [%out], %r0; tex.1d.v4.f32.s32 {%r3,%r4,%r5,%r6}, [%in, {%i}];",
        NOT_GIVEN);
    CHECK_NEAR(only_load(analysis)->count, 2, 0);
    CHECK_INT(only_load(analysis)->bytes, 16);
    CHECK_NEAR(analysis->traits->shared_reads, 1, 0);
    CHECK_NEAR(analysis->traits->syncs, 1, 0);
    CHECK_NEAR(analysis->traits->atomics_per_block, 1, 0);
    CHECK_NEAR(analysis->traits->atomic_addresses, 1, 0);
    CHECK_INT(analysis->static_smem, 16384);
    CHECK_TEXT(UNKNOWNS(analysis), "uncounted-access");
}

static void switches_and_scoped_labels(void)
{
    const char *body = "ways: .branchtargets none, one, two; brx.idx %m, ways; two: { bra on; on: }" PTX_LOAD(
        "%i") "one: { bra on; on: }" PTX_LOAD("%i") "none:" PTX_STORE("%i");
    CHECK_INT(analysed(body, 0)->traits->load_count, 0);
    CHECK_NEAR(only_load(analysed(body, 1))->count, 1, 0);
    CHECK_NEAR(only_load(analysed(body, 2))->count, 2, 0);
}

static void source_lines(void)
{
    const char *text = lf_arena_printf(
        test_arena(), "%s.file 1 \"mine.cu\"\n.file 2 \"header.h\"\n",
        test_ptx("", ".loc 1 41 3\n.loc 2 7 1, function_name $L__s, inlined_at 1 42 5\n" PTX_LOAD("%i")));
    const lf_code_analysis *analysis;
    REQUIRE_OK(try_text(text, strlen(text), NULL, &analysis));
    CHECK_TEXT(analysis->accesses[0]->place.file, "mine.cu");
    CHECK_INT(analysis->accesses[0]->place.line, 42);
}

static void records_that_are_read_whole_are_coalesced(void)
{
#define MEMBER(offset) "mad.wide.s32 %a, %i, 12, %in; ld.global.u32 %r0, [%a+" #offset "];"
    CHECK_TEXT(WARNINGS(analysed(PTX_CHECK MEMBER(0) MEMBER(4) MEMBER(8) PTX_STORE("%i"), 1)), "");
    CHECK_TEXT(WARNINGS(analysed(PTX_CHECK MEMBER(0) MEMBER(4) PTX_STORE("%i"), 1)), "uncoalesced");
    CHECK_TEXT(WARNINGS(analysed(PTX_CHECK MEMBER(0) MEMBER(12) MEMBER(24) PTX_STORE("%i"), 1)), "uncoalesced");

    const char *own_row = PTX_CHECK "mov.u32 %j, 0; again: mad.lo.s32 %k, %i, %m, %j;" PTX_STORE(
        "%k") "add.s32 %j, %j, 1; setp.lt.s32 %q, %j, %m; @%q bra again;";
    CHECK_TEXT(WARNINGS(analysed(own_row, 3)), "");
    CHECK_TEXT(WARNINGS(analysed(own_row, 64)), "uncoalesced");
}

static void a_rank_is_no_third_dimension(void)
{
#define RANK                                                                                                           \
    "mov.u32 %r4, %tid.z; mov.u32 %r5, %ntid.y; mov.u32 %r6, %tid.y; mad.lo.s32 %r7, %r4, %r5, %r6;"                   \
    "mad.lo.s32 %k, %r7, %r2, %t;"
    CHECK_INT(analysed(RANK PTX_STORE("%k"), 1)->block_dimensions, 1);
    CHECK_INT(analysed(RANK PTX_LOAD("%r6") PTX_STORE("%k"), 1)->block_dimensions, 2);
    CHECK_INT(analysed(RANK PTX_LOAD("%r4") PTX_STORE("%k"), 1)->block_dimensions, 3);
    CHECK_INT(analysed(RANK "mad.lo.s32 %k, %r7, %m, %t;" PTX_STORE("%k"), 64)->block_dimensions, 3);
}

static void arguments(void)
{
    lf_argument argument;
    REQUIRE_OK(lf_argument_parse("2+16=-1e3", &argument, &test_error));
    CHECK(argument.index == 2 && argument.offset == 16 && argument.value == -1000);
    const char *const malformed[] = {"", "2", "n-4", "=4", "2=", "2=four", "-1=3", "2+=3"};
    for (size_t i = 0; i < LF_COUNT(malformed); i++)
        CHECK_INT(lf_argument_parse(malformed[i], &argument, NULL), LF_ERROR_ARGUMENT);
    REQUIRE_OK(lf_argument_parse(lf_arena_printf(test_arena(), "n%062d=1", 0), &argument, &test_error));
    CHECK_INT(lf_argument_parse(lf_arena_printf(test_arena(), "n%063d=1", 0), &argument, &test_error),
              LF_ERROR_ARGUMENT);
    CHECK_CONTAINS(test_error.message, "at most 63 characters");

    const lf_argument unfit[] = {{4, 0, 1, ""}, {2, 4, 1, ""}, {2, 0, 0.5, ""}, {2, 0, 5e9, ""}, {2, 0, 1, "n"}};
    const char *text = test_ptx("", "");
    for (size_t i = 0; i < LF_COUNT(unfit); i++) {
        lf_code_options options = LF_CODE_OPTIONS_INIT;
        options.arguments = &unfit[i];
        options.argument_count = 1;
        const lf_code_analysis *analysis;
        CHECK_INT(try_text(text, strlen(text), &options, &analysis), LF_ERROR_ARGUMENT);
    }
}

static const char *repeated(const char *format, int count)
{
    lf_list parts = {0};
    for (int i = 0; i < count; i++) {
        const char *hole = strchr(format, '#');
        lf_list_push(test_arena(), &parts,
                     hole ? lf_arena_printf(test_arena(), "%.*s%d%s", (int)(hole - format), format, i, hole + 1)
                          : format);
    }
    return lf_list_join(test_arena(), &parts, "", "");
}

static void bad_input(void)
{
    CHECK_CONTAINS(refusal("hello"), "k.ptx: not PTX");
    CHECK_CONTAINS(refusal(".entry k() {\nret;"), "k.ptx:1: this { is never closed");
    CHECK_CONTAINS(refusal(test_ptx("", "bra nowhere;")), "k.ptx:9: there is no label \"nowhere\"");
    CHECK_CONTAINS(refusal(test_ptx("", "\r\nadd.s32 %i, %i 1;")), "k.ptx:10: expected a semicolon, not \"1\"");
    CHECK_CONTAINS(refusal(test_ptx(".reqntid 0", "")), "k.ptx:4: .reqntid takes");
    CHECK_CONTAINS(refusal(test_ptx("", lf_arena_printf(test_arena(), "%s%s", repeated("{", 70), repeated("}", 70)))),
                   "nest at most 64 deep");
    CHECK_CONTAINS(refusal(test_ptx("", lf_arena_printf(test_arena(), "%s%s", repeated("l#: neg.s32 %i, %i;", 70),
                                                        repeated("@%p bra l#;", 70)))),
                   "loops may nest at most 64 deep");
    CHECK_CONTAINS(refusal(test_ptx("", lf_arena_printf(test_arena(), "mov.b32 %s1;", repeated("1,", 2000)))),
                   "at most 1024 operands");
}

static void damaged_text_is_read_or_refused(void)
{
    const char *whole = test_ptx(
        ".maxntid 64", ".shared .b8 tile[512];" PTX_CHECK PTX_ROW LOOP("a", "%k", "9", PTX_LOAD("%k") "bar.sync 0;")
                           PTX_STORE("%r0") "div.u32 %k, %j, %n; ld.shared.u32 %r0, [tile+4]; selp.b32 %k, 1, %t, %p;");
    const size_t size = strlen(whole);
    uint64_t seed = 3;
    int read = 0;
    for (int round = 0; round < 400; round++) {
        char *text = lf_arena_copy(test_arena(), whole, size);
        REQUIRE(text);
        for (int64_t changes = random_between(&seed, 1, 3); changes > 0; changes--)
            text[random_between(&seed, 0, (int64_t)size - 1)] = whole[random_between(&seed, 0, (int64_t)size - 1)];
        const lf_code_analysis *analysis;
        const lf_status status = try_text(text, size, NULL, &analysis);
        read += status == LF_OK;
        if (status == LF_ERROR_INPUT)
            CHECK_CONTAINS(test_error.message, "k.ptx");
    }
    CHECK(read > 50 && read < 400);
}

TEST_SUITE(ptx_analysis, TEST(copy), TEST(strides_of_any_affine_address), TEST(missing_arguments_and_gathers),
           TEST(a_stride_that_a_branch_chooses), TEST(trips_of_any_counted_loop),
           TEST(long_nested_loops_are_not_run_out), TEST(loops_without_a_count), TEST(what_follows_a_long_loop),
           TEST(triangular_and_periodic_loops), TEST(counters_in_floats_and_in_memory), TEST(data_pass_assertions),
           TEST(grid_stride_loop), TEST(other_ways_to_memory), TEST(switches_and_scoped_labels), TEST(source_lines),
           TEST(records_that_are_read_whole_are_coalesced), TEST(a_rank_is_no_third_dimension), TEST(arguments),
           TEST(bad_input), TEST(damaged_text_is_read_or_refused))
