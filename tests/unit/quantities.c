#include <inttypes.h>
#include <stdio.h>

#include "readers/profiles/tables/quantity.h"
#include "tests/support/testing.h"

static double value_of(const char *text, char mark)
{
    lf_quantity quantity;
    return lf_scan_quantity(text, mark, &quantity) == LF_NUMERAL_READ ? (double)quantity.value : -1;
}

static void most_numbers_need_no_decimal_mark(void)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1,234.5", 1234.5},    {"1.234,5", 1234.5},   {"1 234,5", 1234.5},    {"1'234.5", 1234.5},
        {"1,048,576", 1048576}, {"0,125", 0.125},      {"1234,567", 1234.567}, {"8,4521,1450", 845211450},
        {"12,34,567", 1234567}, {"2.61e-04", 2.61e-4}, {"1,152E+03", 1152},    {"768ns", 768},
        {"1\u202f024", 1024},   {"3.8943ms", 3.8943},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        CHECK_NEAR(value_of(cases[i].text, '\0'), cases[i].value, 1e-9);
}

static void one_mark_before_three_digits_depends_on_the_file(void)
{
    lf_quantity quantity;
    CHECK_INT(lf_scan_quantity("1,024", '\0', &quantity), LF_NUMERAL_AMBIGUOUS);
    CHECK_NEAR(value_of("1,024", '.'), 1024, 0);
    CHECK_NEAR(value_of("1,024", ','), 1.024, 1e-12);
    CHECK_NEAR(value_of("1.024", ','), 1024, 0);
    CHECK_NEAR(value_of("3,8928", '.'), 38928, 0);
}

static void what_is_no_number_is_refused(void)
{
    static const char *const cases[] = {"", "-3", "ms", "127.0.0.1", "1,2,3", "1e", "1e999", "12 34", "1,234.567,8"};
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        CHECK_NEAR(value_of(cases[i], '.'), -1, 0);
}

static void grouped_timestamps_keep_every_digit(void)
{
    uint64_t seed = 6;
    for (int i = 0; i < 2000; i++) {
        const int64_t value = random_between(&seed, 0, INT64_C(1) << random_between(&seed, 1, 62));
        const char mark = ",. '"[i % 4];
        char digits[24], grouped[32], *out = grouped;
        const int length = snprintf(digits, sizeof digits, "%" PRId64, value);
        for (int j = 0; j <= length; j++) {
            if (j > 0 && j < length && (length - j) % 3 == 0)
                *out++ = mark;
            *out++ = digits[j];
        }
        lf_quantity quantity;
        REQUIRE(lf_scan_quantity(grouped, mark == '.' ? ',' : '.', &quantity) == LF_NUMERAL_READ);
        CHECK_INT(quantity.value, value);
    }
}

static void a_file_shows_its_decimal_mark(void)
{
    CHECK_INT(lf_find_decimal_mark("a;8.6;1,024\nb;8.6;12,5\n", ';'), ',');
    CHECK_INT(lf_find_decimal_mark("a;1.048.576\n", ';'), ',');
    CHECK_INT(lf_find_decimal_mark("a;192.168.100.200;0.25\n", ';'), '.');
    CHECK_INT(lf_find_decimal_mark("f<1,2>;1,024\n", ';'), '\0');
    CHECK_INT(lf_find_decimal_mark("a;0,25;0.25\n", ';'), '\0');
    CHECK_INT(lf_find_decimal_mark("a,12,5\n", ','), '.');
    CHECK_INT(lf_find_decimal_mark("Duration us 106,46\n", ' '), ',');
}

static void a_kilobyte_is_the_tools_own(void)
{
    CHECK_INT(lf_unit_scale("Kbyte/block", LF_BYTES, 1000), 1000);
    CHECK_INT(lf_unit_scale("KB", LF_BYTES, 1024), 1024);
    CHECK_INT(lf_unit_scale("KiB", LF_BYTES, 1000), 1024);
    CHECK_INT(lf_unit_scale("\u00b5s", LF_NANOSECONDS, 1000), 1000);
    CHECK_INT(lf_unit_scale("MB", LF_NANOSECONDS, 1000), 0);
}

static void extents_are_told_from_grouped_numbers(void)
{
    static const char *const shapes[] = {"(16, 128, 2)", "(16 128 2)", "16,128,2", "16x128x2", "16  128    2"};
    lf_dim3 shape;
    for (size_t i = 0; i < LF_COUNT(shapes); i++)
        CHECK(lf_scan_extents(shapes[i], &shape) && lf_shape_equal(shape, (lf_dim3){16, 128, 2}));
    static const char *const numbers[] = {"1,024", "1,234,567", "1 048 576", "256", "256.00", "(1, 2, 3, 4)", ""};
    for (size_t i = 0; i < LF_COUNT(numbers); i++)
        CHECK(!lf_scan_extents(numbers[i], &shape));
}

TEST_SUITE(quantities, TEST(most_numbers_need_no_decimal_mark), TEST(one_mark_before_three_digits_depends_on_the_file),
           TEST(what_is_no_number_is_refused), TEST(grouped_timestamps_keep_every_digit),
           TEST(a_file_shows_its_decimal_mark), TEST(a_kilobyte_is_the_tools_own),
           TEST(extents_are_told_from_grouped_numbers))
