/* Spelling the marks that stand for flags and commands. */
#include "advisor/advice/marks.h"
#include "tests/support/testing.h"

static void marks_become_flags_and_commands(void)
{
    static const char *const cases[][2] = {
        {"{setting:regs} or {setting:device}", "--regs or -d"},
        {"{setting:device-file}", "--device-file"},
        {"{command:devices import} ({help:audit})", "`launchfit devices import` (`launchfit audit --help`)"},
        {"f::{lambda()#1} {setting:} {{setting:a} {setting:b", "f::{lambda()#1} {setting:} {--a {setting:b"},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        CHECK_TEXT(lf_spell_marks(test_arena(), cases[i][0]), cases[i][1]);
}

static void a_public_fix_has_no_flag_and_no_mark(void)
{
    lf_launch launch = LF_LAUNCH_INIT;
    launch.block = lf_shape_1d(128);
    launch.dynamic_smem = 65536;
    const lf_occupancy *o;
    REQUIRE_OK(lf_occupancy_check(test_device("a100"), &(lf_kernel)LF_KERNEL_INIT, &launch, &o, &test_error));
    test_keep(o);
    REQUIRE(o->violation_count == 1);
    CHECK_CONTAINS(o->violations[0]->fix, "65536), or at most");
    CHECK_CONTAINS(lf_spell_fix(test_arena(), o->violations[0]), "65536) (--opt-in), or at most");
}

TEST_SUITE(marks, TEST(marks_become_flags_and_commands), TEST(a_public_fix_has_no_flag_and_no_mark))
