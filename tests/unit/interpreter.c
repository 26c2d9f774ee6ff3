/* The interpreter's faults, races and workers, on PTX written for each. */
#include "analysis/interpreter/run.h"
#include "tests/support/interpret.h"
#include "tests/support/ptx.h"

enum {
    WORDS = 1 << 14,
    BODY_LINE = 9
};

static uint32_t in[WORDS], out[WORDS];

/* `in` counts up from 0 and `out` starts empty. A launch that has no grid gets one block of 64 threads. */
static const test_outcome *launched(test_launch launch, int32_t n, const char *body)
{
    const uint32_t *const pointers[] = {in, out};
    const test_buffer buffers[] = {{in, sizeof in, NULL}, {out, sizeof out, NULL}};
    for (uint32_t i = 0; i < WORDS; i++) {
        in[i] = i;
        out[i] = 0;
    }
    launch.ptx = lf_arena_printf(
        test_arena(), "%s.const .u32 table[64] = {7}; .global .u32 counts[64]; .extern .shared .b8 dynamic[];",
        test_ptx("", body));
    launch.grid = (lf_dim3){lf_max(launch.grid.x, 1), 1, 1};
    launch.block = (lf_dim3){launch.block.x ? launch.block.x : 64, 1, 1};
    launch.arguments = (const void *[]){&pointers[0], &pointers[1], &n, &n};
    launch.buffers = buffers;
    launch.buffer_count = LF_COUNT(buffers);
    const test_outcome *outcome = test_interpret(&launch);
    test_keep(outcome);
    if (!outcome->run)
        end_test(outcome->trouble, __FILE__, __LINE__);
    return outcome;
}

static const lf_execution *run(int32_t n, const char *body)
{
    return launched((test_launch){0}, n, body)->run;
}

/* LF_SCOPE_THREAD for none. */
static lf_scope race_of(int64_t blocks, int32_t n, const char *body)
{
    const lf_execution *forwards = launched((test_launch){.grid.x = blocks}, n, body)->run;
    const lf_execution *backwards =
        launched((test_launch){.grid.x = blocks, .backwards = true, .workers = 3}, n, body)->run;
    CHECK_INT(forwards->fault.stop, LF_STOP_NONE);
    CHECK_INT(backwards->race_count, forwards->race_count);
    return forwards->race_count ? forwards->races[0].scope : LF_SCOPE_THREAD;
}

#define TILE ".shared .align 4 .b8 tile[256]; .local .align 4 .b8 own[256];"
/* %j becomes the address of word t + n of an array. */
#define PLACE(array) "add.s32 %k, %t, %n; mov.u64 %j, " array "; mad.wide.s32 %j, %k, 4, %j;"
#define WRITE_OWN "mad.lo.s32 %j, %t, 4, tile; add.s32 %k, %t, 1; st.shared.u32 [%j], %k;"
#define READ_OTHER "xor.b32 %k, %t, %n; mad.lo.s32 %j, %k, 4, tile; ld.shared.u32 %r0, [%j];" PTX_STORE("%i")

static void overruns_name_the_variable_and_the_thread(void)
{
    static const struct {
        const char *variable, *body;
    } cases[] = {{"tile", TILE PLACE("tile") "\nst.shared.u32 [%j], 1;"},
                 {"tile", TILE PLACE("tile") "cvta.shared.u64 %j, %j;\natom.add.u32 %r0, [%j], 1;"},
                 {"tile", TILE PLACE("tile") "\ncp.async.ca.shared.global [%j], [%in], 4;"},
                 {"dynamic", PLACE("dynamic") "\nld.shared.u32 %r0, [%j];"},
                 {"own", TILE PLACE("own") "\nst.local.u32 [%j], 1;"},
                 {"table", PLACE("table") "\nld.const.u32 %r0, [%j];"},
                 {"counts", PLACE("counts") "\nst.global.u32 [%j], 1;"}};
    const test_launch launch = {.dynamic_smem = 256};
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        CHECK_TEXT(launched(launch, 0, cases[i].body)->trouble, "");
        for (int32_t n = -1; n <= 1; n += 2) {
            const test_outcome *outcome = launched(launch, n, cases[i].body);
            const lf_fault fault = outcome->run->fault;
            REQUIRE(fault.stop == LF_STOP_OVERRUN);
            CHECK(lf_token_is(outcome->program->variables[fault.variable]->declared.name, cases[i].variable));
            CHECK_INT(outcome->program->instructions[fault.instruction]->ptx_line, BODY_LINE + 1);
            CHECK_INT(fault.thread, n < 0 ? 0 : 63);
            CHECK_INT(fault.offset, n < 0 ? -4 : 256);
            CHECK_INT(fault.bytes, 256);
        }
    }
    CHECK_INT(run(0, "ld.param.u32 %r0, [k_n+4];")->fault.stop, LF_STOP_OVERRUN);
    CHECK_INT(run(0, "ld.shared.u32 %r0, [%n];")->fault.stop, LF_STOP_OVERRUN);
}

static void accesses_must_be_aligned_to_their_whole_width(void)
{
    static const char global[] =
        "and.b64 %a, %in, -16; cvt.u64.u32 %b, %n; add.s64 %a, %a, %b; ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%a];";
    static const char shared[] = TILE "add.s32 %j, %n, tile; st.shared.u16 [%j], 1;";
    CHECK_INT(run(16, global)->fault.stop, LF_STOP_NONE);
    CHECK_INT(run(8, global)->fault.stop, LF_STOP_MISALIGNED);
    CHECK_INT(run(2, shared)->fault.stop, LF_STOP_NONE);
    CHECK_INT(run(3, shared)->fault.stop, LF_STOP_MISALIGNED);
}

static void barriers_that_cannot_complete_are_deadlocks(void)
{
    static const char two_barriers[] = "setp.lt.u32 %p, %t, %n; @%p bar.sync 1; @!%p bar.sync 2;";
    CHECK_INT(run(64, two_barriers)->fault.stop, LF_STOP_NONE);
    CHECK_INT(run(32, two_barriers)->fault.stop, LF_STOP_DEADLOCK);
    CHECK_INT(run(64, "bar.sync 1, %n;")->fault.stop, LF_STOP_NONE);
    CHECK_INT(run(96, "bar.sync 1, %n;")->fault.stop, LF_STOP_DEADLOCK);
    /* Threads that have ended count as having come. */
    CHECK_INT(run(20, PTX_CHECK "bar.sync 0;")->fault.stop, LF_STOP_NONE);
}

static void traps_stop_the_thread_that_reaches_them(void)
{
    static const char *const bodies[] = {"setp.eq.u32 %p, %i, %n; @%p trap;",
                                         "setp.eq.u32 %p, %i, %n; @%p call.uni __assertfail, (%in);"};
    for (size_t i = 0; i < LF_COUNT(bodies); i++) {
        const lf_fault fault = launched((test_launch){.grid.x = 3}, 2 * 64 + 41, bodies[i])->run->fault;
        CHECK_INT(fault.stop, LF_STOP_TRAP);
        CHECK_INT(fault.block.x, 2);
        CHECK_INT(fault.thread, 41);
        CHECK_INT(run(64, bodies[i])->fault.stop, LF_STOP_NONE);
    }
}

static void what_is_not_known_is_never_guessed(void)
{
    static const char *const instructions[] = {"tex.1d.v4.f32.s32 {%r0, %r1, %r2, %r3}, [%in, {%t}]",
                                               "mov.u32 %r0, %clock",
                                               "call.uni malloc, (%n)",
                                               "add.f32.f16 %r0, %r1, %r2",
                                               "fma.rn.oob.f16 %r0, %r1, %r2, %r3",
                                               "mov.v2.u32 {%r0, %r1}, {%r2, %r3}",
                                               "mov.u32 %r0, %pair.y",
                                               "vabsdiff4.u32.u32.u32 %r0, %r1.b0123, %r2, %r3",
                                               "vabsdiff4.s32.s32.s32 %r0, %r1, %r2, %r3"};
    for (size_t i = 0; i < LF_COUNT(instructions); i++) {
        const char *body = lf_arena_printf(test_arena(), "setp.eq.u32 %%p, %%t, %%n; @%%p %s;", instructions[i]);
        CHECK_INT(run(5, body)->fault.stop, LF_STOP_UNSUPPORTED);
        CHECK_INT(run(64, body)->fault.stop, LF_STOP_NONE);
    }
}

static void no_loop_outlasts_the_budget(void)
{
    static const char *const bodies[] = {
        "again: bra again;", "again: bar.sync 0; bra again;", "again: sin.approx.f32 %r0, %r0; bra again;",
        "again: ld.volatile.global.u32 %r0, [%out]; setp.eq.u32 %p, %r0, 0; @%p bra again;"};
    const test_launch launch = {.grid.x = 2, .budget = 100000};
    for (size_t i = 0; i < LF_COUNT(bodies); i++) {
        const lf_execution *endless = launched(launch, 0, bodies[i])->run;
        CHECK_INT(endless->fault.stop, LF_STOP_BUDGET);
        CHECK_NEAR((double)endless->steps, (double)launch.budget, 2000);
    }
    CHECK_INT(launched((test_launch){.grid.x = INT32_MAX, .budget = 100000}, 0, "")->run->fault.stop, LF_STOP_BUDGET);
}

static void no_run_takes_more_memory_than_it_may(void)
{
    static const char scatter[] = "mad.wide.u32 %b, %i, %n, %out; st.global.u32 [%b], 1;";
    const test_launch launch = {.grid.x = 64, .memory = 1 << 20};
    CHECK_INT(launched(launch, 4, scatter)->run->fault.stop, LF_STOP_NONE);
    CHECK_INT(launched(launch, 1 << 16, scatter)->run->fault.stop, LF_STOP_MEMORY);
    CHECK_INT(launched(launch, 0, ".local .b8 large[100000]; st.local.u8 [large], 1;")->run->fault.stop,
              LF_STOP_MEMORY);
}

static void races_in_shared_memory(void)
{
    CHECK_INT(race_of(1, 0, TILE WRITE_OWN READ_OTHER), LF_SCOPE_THREAD);
    CHECK_INT(race_of(1, 1, TILE WRITE_OWN READ_OTHER), LF_SCOPE_WARP);
    CHECK_INT(race_of(1, 32, TILE WRITE_OWN READ_OTHER), LF_SCOPE_BLOCK);
    CHECK_INT(race_of(1, 1, TILE WRITE_OWN "bar.warp.sync -1;" READ_OTHER), LF_SCOPE_THREAD);
    CHECK_INT(race_of(1, 32, TILE WRITE_OWN "bar.warp.sync -1;" READ_OTHER), LF_SCOPE_BLOCK);
    CHECK_INT(race_of(3, 32, TILE WRITE_OWN "bar.sync 0;" READ_OTHER), LF_SCOPE_THREAD);
    CHECK_INT(out[64 + 5], (5 ^ 32) + 1);
    /* The next write must wait for the readers too. */
    CHECK_INT(
        race_of(1, 32, TILE WRITE_OWN "bar.sync 0;" READ_OTHER "mad.lo.s32 %j, %t, 4, tile; st.shared.u32 [%j], 0;"),
        LF_SCOPE_BLOCK);
    /* A named barrier orders only the warps that meet at it. */
    CHECK_INT(race_of(1, 32, TILE WRITE_OWN "bar.sync 1, 64;" READ_OTHER), LF_SCOPE_THREAD);
    CHECK_INT(race_of(1, 32, TILE WRITE_OWN "shr.u32 %k, %t, 5; bar.sync %k, 32;" READ_OTHER), LF_SCOPE_BLOCK);
    CHECK_INT(race_of(1, 0, TILE "st.shared.u32 [tile], %t;"), LF_SCOPE_BLOCK);
    CHECK_INT(race_of(1, 0, TILE "st.shared.u32 [tile], 1;"), LF_SCOPE_THREAD);
    CHECK_INT(race_of(1, 0, TILE "add.s32 %j, %t, tile; st.shared.u8 [%j], %t;"), LF_SCOPE_THREAD);
    CHECK_INT(race_of(1, 0, TILE WRITE_OWN "bar.sync 0; red.shared.add.u32 [tile], 1;"), LF_SCOPE_THREAD);
}

#define EXCHANGE(between)                                                                                              \
    "add.s32 %r0, %i, 1;" PTX_STORE("%i") between                                                                      \
        "xor.b32 %k, %i, %n; mad.wide.s32 %a, %k, 4, %out; ld.global.u32 %r0, [%a]; st.global.u32 [%b+4096], %r0;"

static void races_in_global_memory(void)
{
    CHECK_INT(race_of(4, 0, EXCHANGE("")), LF_SCOPE_THREAD);
    CHECK_INT(race_of(4, 32, EXCHANGE("")), LF_SCOPE_BLOCK);
    CHECK_INT(race_of(4, 32, EXCHANGE("bar.sync 0;")), LF_SCOPE_THREAD);
    CHECK_INT(race_of(4, 128, EXCHANGE("bar.sync 0;")), LF_SCOPE_GRID);
    CHECK_INT(race_of(4, 0, "mov.u32 %r0, %i;" PTX_STORE("%t")), LF_SCOPE_GRID);
    CHECK_INT(race_of(4, 0, "mov.u32 %r0, %t;" PTX_STORE("%t")), LF_SCOPE_THREAD);
    CHECK_INT(race_of(4, 0, "red.global.add.u32 [%out], 1;"), LF_SCOPE_THREAD);
    CHECK_INT(out[0], 4 * 64);
}

static void unwritten_and_absent_values_are_noticed(void)
{
    static const char half_written[] =
        TILE "setp.lt.u32 %p, %t, 32; @!%p bra wait;" WRITE_OWN "wait: bar.sync 0; @!%p bra done;" READ_OTHER;
    CHECK_INT(run(1, half_written)->undefined_read, LF_PTX_NONE);
    CHECK(run(32, half_written)->undefined_read != LF_PTX_NONE);
    static const char shuffle[] = PTX_CHECK "shfl.sync.bfly.b32 %r0, %t, 1, 31, -1;" PTX_STORE("%i");
    CHECK_INT(run(10, shuffle)->undefined_read, LF_PTX_NONE);
    CHECK(run(11, shuffle)->undefined_read != LF_PTX_NONE);
}

static void constants_of_votes_and_barriers_keep_their_values(void)
{
#define KEEP_VERDICT "selp.u32 %r0, 1, 0, %q;" PTX_STORE("%i")
    run(0, "setp.eq.u32 %p, %t, 7; vote.sync.any.pred %q, %p, -1;" KEEP_VERDICT);
    for (int i = 0; i < 64; i++)
        CHECK_INT(out[i], i < 32);
    run(0, "setp.eq.u32 %p, %t, 7; bar.red.or.pred %q, 2, 64, %p;" KEEP_VERDICT);
    for (int i = 0; i < 64; i++)
        CHECK_INT(out[i], 1);
    run(0, "elect.sync _|%q, -1;" KEEP_VERDICT);
    for (int i = 0; i < 64; i++)
        CHECK_INT(out[i], i % 32 == 0);
}

static void calls_of_a_function_have_one_set_of_shared_variables(void)
{
    const char *body = "call.uni count; call.uni count; ret; }\n"
                       ".func count() { .shared .u32 calls; atom.shared.add.u32 %r, [calls], 1;";
    const lf_ptx_program *program = launched((test_launch){0}, 0, body)->program;
    int copies = 0;
    for (int32_t i = 0; i < program->variable_count; i++)
        copies += lf_token_is(program->variables[i]->declared.name, "calls");
    CHECK_INT(copies, 1);
}

static void any_number_of_workers_leaves_the_same_image(void)
{
    /* Blocks write interleaved bytes, so that the workers share every word of every page. */
    static const char body[] = TILE PTX_LOAD(
        "%i") "mad.lo.s32 %j, %t, 4, tile; st.shared.u32 [%j], %r0; bar.sync 0;"
              "xor.b32 %k, %t, 37; mad.lo.s32 %j, %k, 4, tile; ld.shared.u32 %r0, [%j]; rem.u32 %r0, %r0, 251;"
              "mad.lo.s32 %k, %t, %n, %ctaid.x; mad.wide.s32 %b, %k, 1, %out; st.global.u8 [%b], %r0;";
    const int32_t blocks = 101;
    for (int32_t workers = 1; workers <= 16; workers = 2 * workers + 1) {
        CHECK_TEXT(launched((test_launch){.grid.x = blocks, .workers = workers}, blocks, body)->trouble, "");
        int wrong = 0;
        for (int i = 0; i < (int)sizeof out; i++)
            wrong += ((uint8_t *)out)[i] != (i < 64 * blocks ? (i % blocks * 64 + (i / blocks ^ 37)) % 251 : 0);
        CHECK_INT(wrong, 0);
    }
}

TEST_SUITE(interpreter, TEST(overruns_name_the_variable_and_the_thread),
           TEST(accesses_must_be_aligned_to_their_whole_width), TEST(barriers_that_cannot_complete_are_deadlocks),
           TEST(traps_stop_the_thread_that_reaches_them), TEST(what_is_not_known_is_never_guessed),
           TEST(no_loop_outlasts_the_budget), TEST(no_run_takes_more_memory_than_it_may), TEST(races_in_shared_memory),
           TEST(races_in_global_memory), TEST(unwritten_and_absent_values_are_noticed),
           TEST(constants_of_votes_and_barriers_keep_their_values),
           TEST(calls_of_a_function_have_one_set_of_shared_variables),
           TEST(any_number_of_workers_leaves_the_same_image))
