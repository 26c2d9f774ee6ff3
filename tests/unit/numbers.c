#include "support/format.h"
#include "support/number.h"
#include "tests/support/testing.h"

static int64_t parsed(bool (*parse)(const char *, int64_t *), const char *text)
{
    int64_t value;
    return parse(text, &value) ? value : LF_UNKNOWN;
}

static const char *shape(const char *text)
{
    lf_dim3 value;
    return lf_parse_shape(text, &value) ? lf_format_shape(test_arena(), value) : "refused";
}

static void counts(void)
{
    CHECK_INT(parsed(lf_parse_count, "1e6"), 1000000);
    CHECK_INT(parsed(lf_parse_count, "2.5e3"), 2500);
    CHECK_INT(parsed(lf_parse_count, "2^20"), 1048576);
    CHECK_INT(parsed(lf_parse_count, " 058 "), 58);
    CHECK_INT(parsed(lf_parse_count, "9223372036854775807"), INT64_MAX);
#define AS_IN_C(expression) CHECK_INT(parsed(lf_parse_count, #expression), expression)
    AS_IN_C(0xe810);
    AS_IN_C(1ULL << 40);
    AS_IN_C(3 * 4 << 2 * 2);
    AS_IN_C((1 << 4) * 0X1Fu);
    CHECK_INT(parsed(lf_parse_count, "1_000_000"), 1000000);
    CHECK_INT(parsed(lf_parse_count, "1'000'000"), 1000000);
    CHECK_INT(parsed(lf_parse_count, "3*2**4"), 48);
    const char *const refused[] = {
        "",     "-1", "1.5", "1e30",   "9223372036854775808", "2^63", "0x", "nan", "12abc", "1e", "1<<63", "1_",
        "1__0", "2*", "(1",  "1<<2+1", "0xffffffffffffffff"};
    for (size_t i = 0; i < LF_COUNT(refused); i++)
        CHECK_INT(parsed(lf_parse_count, refused[i]), LF_UNKNOWN);
}

static void sizes(void)
{
    const char *const spellings[] = {"49152",   "48K",         "48k",     "48KiB",  "48 KB",
                                     "49152 B", "49152 bytes", "48*1024", "48<<10", "0xc000"};
    for (size_t i = 0; i < LF_COUNT(spellings); i++)
        CHECK_INT(parsed(lf_parse_size, spellings[i]), 49152);
    CHECK_INT(parsed(lf_parse_size, "1.5M"), 1572864);
    CHECK_INT(parsed(lf_parse_size, "0.1K"), LF_UNKNOWN);
    CHECK_INT(parsed(lf_parse_size, "48Q"), LF_UNKNOWN);
    CHECK_INT(parsed(lf_parse_size, "K"), LF_UNKNOWN);
}

static void shapes(void)
{
    CHECK_TEXT(shape("256"), "256");
    CHECK_TEXT(shape("32x8x1"), "32x8");
    CHECK_TEXT(shape("(4, 5, 6)"), "4x5x6");
    CHECK_TEXT(shape("1e3X2"), "1000x2");
    CHECK_TEXT(shape("32,8"), "32x8");
    CHECK_TEXT(shape("0x8x1"), "0x8");
    CHECK_TEXT(shape("0xe810"), "59408");
    CHECK_TEXT(shape("512,512,1"), "512x512");
    CHECK_TEXT(shape("1024,256"), "1024x256");
    CHECK_TEXT(shape("1<<10 x 2"), "1024x2");
    CHECK_TEXT(shape("(1<<10)*2"), "2048");
    CHECK_TEXT(shape("(256,)"), "256");
    const char *const spellings[] = {"dim3(32, 128)", "dim3 block(32,128);", "dim3{32, 128, 1}", "[32, 128]",
                                     "32, 128",       "32\u00d7128",         "dim3(0x20, 4*32)"};
    for (size_t i = 0; i < LF_COUNT(spellings); i++)
        CHECK_TEXT(shape(spellings[i]), "32x128");
    const char *const refused[] = {"", "32x", "x8", "1x2x3x4", "(1,2", "1,024", "65,536", "-4", "2.5"};
    for (size_t i = 0; i < LF_COUNT(refused); i++)
        CHECK_TEXT(shape(refused[i]), "refused");
}

static void what_could_mean_two_things_is_refused_with_both(void)
{
    static const char *const cases[][2] = {
        {"256,256", "256256 or 256x256"}, {"8,128", "8128 or 8x128"},         {"1,048,576", "such as 1048576"},
        {"1.000", "such as 1000"},        {"0x100", "256 or 'dim3(0, 100)'"}, {"32*8", "256 or 32x8"},
        {"1M", "1000000 or 1048576"},     {"4,096x2", "commas may group"},    {"(1,024)", "commas may group"},
    };
    lf_dim3 value;
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        CHECK_INT(lf_read_shape("it", cases[i][0], false, &value, &test_error), LF_ERROR_ARGUMENT);
        CHECK_CONTAINS(test_error.message, cases[i][1]);
    }
    REQUIRE_OK(lf_read_shape("it", "0x100", true, &value, &test_error));
    CHECK_INT(value.x, 0x100);
}

static void formatted_sizes_read_back(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        const int64_t bytes = random_between(&seed, 0, 4096) << random_between(&seed, 0, 24);
        CHECK_INT(parsed(lf_parse_size, lf_format_size(test_arena(), bytes)), bytes);
    }
}

TEST_SUITE(numbers, TEST(counts), TEST(sizes), TEST(shapes), TEST(what_could_mean_two_things_is_refused_with_both),
           TEST(formatted_sizes_read_back))
