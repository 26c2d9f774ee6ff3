/* The outline of C++, compilers' errors, and the flags of a compilation database. */
#include "advisor/builds/source/flags.h"
#include "readers/cxx/diagnostics.h"
#include "readers/cxx/outline.h"
#include "tests/support/testing.h"

static const char *joined(const lf_list *list)
{
    return lf_list_join(test_arena(), list, " ", " ");
}

/* Each piece as its kind, its lines and the names that it declares. */
static const char *outline_of(const char *text)
{
    const lf_outline outline = lf_outline_of(test_arena(), text, strlen(text));
    lf_list words = {0};
    for (size_t i = 0; i < outline.pieces.count; i++) {
        const lf_piece *piece = outline.pieces.items[i];
        const lf_list names = lf_declared_names(test_arena(), &outline, piece);
        lf_list_printf(test_arena(), &words, "%c%d-%d", "FDS"[piece->kind], (int)outline.tokens[piece->first].line,
                       (int)outline.tokens[piece->end - 1].line);
        for (size_t n = 0; n < names.count; n++) {
            const lf_cxx_token *name = names.items[n];
            lf_list_push(test_arena(), &words, lf_arena_substring(test_arena(), name->text, name->length));
        }
    }
    return joined(&words);
}

static void declarations_are_found_within_namespaces_and_classes(void)
{
    CHECK_TEXT(outline_of("namespace a::b { extern \"C\" {\nint x = f(1), y[2];\n} }"), "D2-2 x y");
    CHECK_TEXT(outline_of("template <class T = int>\n__global__ __launch_bounds__(32) void k(T)\n{\n}"), "F1-4 k");
    CHECK_TEXT(outline_of("struct __align__(8) S {\npublic:\nS() : n{1}, m(2)\n{}\nint n;\n} s;"),
               "D1-6 S s F3-4 S D5-5 n");
    CHECK_TEXT(outline_of("typedef void (*call)(int);\nenum { A, B };\nstruct S *make() {}"),
               "D1-1 call D2-2 A B F3-3 make");
}

static void statements_nest_and_declare(void)
{
    CHECK_TEXT(outline_of("void f() {\nif (a)\nint *p = g(), q;\nelse {\ndo *p = 1;\nwhile (b); }\n"
                          "switch (c) { case 1: k<<<a, b, c>>>(d); }\n}"),
               "F1-8 f S2-6 S3-3 p q S5-6 S5-5 S7-7 S7-7");
}

static void brackets_in_text_and_in_other_branches_do_not_count(void)
{
    CHECK_TEXT(outline_of("auto a = R\"x(}\n)\")x\";\nchar b = '{'; // { \\\n{\nint c = 1'000;\r\nint d;"),
               "D1-2 a D3-3 b D5-5 c D6-6 d");
    CHECK_TEXT(outline_of("#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\n}\n#if 0\nit's {\n#else\nint g;\n#endif"),
               "F2-6 f D10-10 g");
}

static const char *places_of(const lf_list *errors, size_t index)
{
    const lf_list *places = &LF_ITEMS(lf_diagnostic, *errors)[index]->places;
    lf_list words = {0};
    for (size_t i = 0; i < places->count; i++) {
        const lf_place *place = places->items[i];
        lf_list_printf(test_arena(), &words, "%s@%d", place->file, (int)place->line);
    }
    return joined(&words);
}

static void errors_have_their_places(void)
{
    const lf_list errors = lf_read_errors(test_arena(), "my (old) a.cu(12): error: identifier \"gone\" is undefined\n"
                                                        "      gone(3): error\n"
                                                        "   instantiation of \"void f()\" at line 7 of b.cu\n"
                                                        "a.cu(13): warning #177-D: unused\n"
                                                        "In file included from a.hip:2:\n"
                                                        "In file included from /usr/vector:60:\n"
                                                        "/usr/x.h:5:10: fatal error: 'y.h' file not found\n"
                                                        "nvcc fatal   : no place\n");
    REQUIRE(errors.count == 2);
    CHECK_TEXT(places_of(&errors, 0), "my (old) a.cu@12 b.cu@7");
    CHECK_TEXT(places_of(&errors, 1), "/usr/x.h@5 /usr/vector@60 a.hip@2");
    CHECK_TEXT(LF_ITEMS(lf_diagnostic, errors)[0]->undefined, "gone");
    CHECK(LF_ITEMS(lf_diagnostic, errors)[1]->missing_header);
}

static lf_status flags_of(const char *command, lf_project_flags *flags)
{
    const char *json = lf_arena_printf(test_arena(), "[\n{\"file\": \"k.cu\", \"command\": \"%s\"}]", command);
    const char *database = test_file("compile_commands.json", json);
    lf_compile_command found;
    const lf_status status =
        lf_find_compile_command(test_arena(), LF_NO_BUFFERS, database, test_file("k.cu", ""), &found, &test_error);
    return status == LF_OK ? lf_read_project_flags(test_arena(), &found, &(lf_list){0}, flags, &test_error) : status;
}

static void only_flags_that_bear_on_kernels_are_kept(void)
{
    lf_project_flags flags = {0};
    REQUIRE_OK(flags_of("ccache nvcc -ccbin g++ '-DA=1 + 2' -U B -Xcompiler -fPIC,-DC,-ffast-math -o -Dno -std=c++14 "
                        "-std=gnu++17 -Xptxas=-v,-dlcm=cg --fmad false -dc -arch=sm_90a -G k.cu",
                        &flags));
    CHECK_TEXT(joined(&flags.directives), "#define A 1 + 2 #undef B #define C 1");
    CHECK_TEXT(joined(&flags.cuda_options),
               "--ptxas-options=-dlcm=cg -std=c++17 --relocatable-device-code=true --fmad=false");
    CHECK_TEXT(joined(&flags.hip_options), "-std=c++17");
    CHECK_TEXT(joined(&flags.specific_targets), "sm_90a");
    const lf_list for_ptxas = lf_ptxas_options(test_arena(), &flags.cuda_options);
    CHECK_TEXT(joined(&for_ptxas), "-dlcm=cg --compile-only --fmad=false");
}

static void a_bad_command_is_refused_with_its_line(void)
{
    lf_project_flags flags;
    CHECK_INT(flags_of("nvcc -maxrregcount=$(id)", &flags), LF_ERROR_INPUT);
    CHECK_CONTAINS(test_error.message, "compile_commands.json:2: \"$(id)\" is no value for -maxrregcount");
    CHECK_INT(flags_of("nvcc --options-file gone.rsp", &flags), LF_ERROR_INPUT);
    CHECK_CONTAINS(test_error.message, "gone.rsp is missing");
    test_file("loop.rsp", "@loop.rsp");
    CHECK_INT(flags_of("nvcc @loop.rsp", &flags), LF_ERROR_INPUT);
    CHECK_CONTAINS(test_error.message, "over 64 options files");
}

TEST_SUITE(cxx, TEST(declarations_are_found_within_namespaces_and_classes), TEST(statements_nest_and_declare),
           TEST(brackets_in_text_and_in_other_branches_do_not_count), TEST(errors_have_their_places),
           TEST(only_flags_that_bear_on_kernels_are_kept), TEST(a_bad_command_is_refused_with_its_line))
