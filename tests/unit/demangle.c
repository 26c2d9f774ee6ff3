#include "support/demangle.h"
#include "support/short_name.h"
#include "support/text.h"
#include "tests/support/testing.h"

static const char *demangled(const char *symbol)
{
    return lf_demangle(test_arena(), symbol);
}

static const char *shortened(const char *name, size_t width)
{
    return lf_short_name(test_arena(), name, width);
}

static void symbols(void)
{
    CHECK_TEXT(demangled("__nv_static_21__04ebb532_4_a_cu_main__Z1kPi"), "k(int*)");
    CHECK_TEXT(demangled("__nv_static_99__Z1kPi"), "__nv_static_99__Z1kPi");
    CHECK_TEXT(demangled("_Z5saxpyifPfS_"), "saxpy(int, float, float*, float*)");
    CHECK_TEXT(demangled("_ZN2ns5scaleIfLi4EEEvPT_.kd"), "void ns::scale<float, 4>(float*)");
    CHECK_TEXT(demangled("_Z1kIJifEEvDpT_"), "void k<int, float>(int, float)");
    CHECK_TEXT(demangled("triton_poi_fused_0"), "triton_poi_fused_0");
    CHECK_TEXT(demangled("i"), "i");
    CHECK_TEXT(demangled("_Z9cut"), "_Z9cut");
    CHECK(demangled(NULL) == NULL);
}

static void long_symbols(void)
{
    lf_text symbol = {0};
    lf_text_add(&symbol, "_Z1kI");
    for (int i = 0; i < 600; i++)
        lf_text_add(&symbol, "Li7E");
    lf_text_add(&symbol, "Evv");
    CHECK_CONTAINS(demangled(symbol.data), "7, 7>()");
    lf_text_free(&symbol);
}

/* Each parameter is a pair of the one before, so the name doubles 35 times. */
static void expanding_symbols_stay_mangled(void)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (int pack = 0; pack < 2; pack++) {
        lf_text symbol = {0};
        lf_text_add(&symbol, pack ? "_Z1fDpFv1PIiiE" : "_Z1f1PIiiE");
        for (int i = 0; i < 35; i++)
            lf_text_printf(&symbol, "S_IS%c_S%c_E", digits[i], digits[i]);
        lf_text_add(&symbol, pack ? "E" : "");
        CHECK_TEXT(demangled(symbol.data), symbol.data);
        lf_text_free(&symbol);
    }
}

static void short_names(void)
{
    const char *fill = "void at::native::vectorized_elementwise_kernel<4, at::native::FillFunctor<float>, "
                       "at::detail::Array<char*, 1> >(int, at::native::FillFunctor<float>)";
    CHECK_TEXT(shortened(fill, 90),
               "at::native::vectorized_elementwise_kernel<4, FillFunctor<float>, Array<char*, 1>>");
    CHECK_TEXT(shortened(fill, 70), "vectorized_elementwise_kernel<4, FillFunctor<float>, Array<char*, 1>>");
    CHECK_TEXT(shortened(fill, 65), "vectorized_elementwise_kernel<4, FillFunctor<..>, Array<..>>");
    CHECK_TEXT(shortened("_Z5saxpyifPfS_", 40), "saxpy");
    CHECK_TEXT(shortened("std::enable_if<!(false), void>::type gemvx::kernel<int, (bool)1>(P<int>)", 40),
               "gemvx::kernel<int, 1>");
    CHECK_TEXT(shortened("void (anonymous namespace)::k<1>(int) [clone .kd]", 40), "k<1>");
    CHECK_TEXT(shortened("Memcpy HtoD (Pageable -> Device)", 40), "Memcpy HtoD (Pageable -> Device)");
}

static void alike_names_are_numbered(void)
{
    const char *const names[] = {"add(float*)", "mul(int)", "add(double*)", "add(float*)"};
    const char *const *rows = lf_short_names(test_arena(), names, LF_COUNT(names), 30);
    REQUIRE(rows);
    CHECK_TEXT(rows[0], "add #1");
    CHECK_TEXT(rows[1], "mul");
    CHECK_TEXT(rows[2], "add #2");
    CHECK_TEXT(rows[3], "add #1");
}

static void any_name_fits_its_width(void)
{
    static const char *const pieces[] = {"<", ">", "(", ")", "::", "name", " ", ", ", "{", "_Z", "\xc3\xa9"};
    uint64_t seed = 7;
    for (int round = 0; round < 2000; round++) {
        lf_text name = {0};
        for (int64_t n = random_between(&seed, 0, 60); n > 0; n--)
            lf_text_add(&name, pieces[random_between(&seed, 0, LF_COUNT(pieces) - 1)]);
        const size_t width = (size_t)random_between(&seed, 16, 50);
        const char *at = shortened(lf_text_string(&name), width);
        CHECK(strlen(at) <= width);
        uint32_t character;
        for (size_t step; *at && (step = lf_utf8_decode(at, &character)) > 0;)
            at += step;
        CHECK_TEXT(at, "");
        lf_text_free(&name);
    }
}

TEST_SUITE(demangle, TEST(symbols), TEST(long_symbols), TEST(expanding_symbols_stay_mangled), TEST(short_names),
           TEST(alike_names_are_numbered), TEST(any_name_fits_its_width))
