/* Sources, and the CSV that is read from them. */
#include <zlib.h>

#include "support/csv.h"
#include "tests/support/testing.h"

typedef struct reading {
    const char *lines; /* joined by '|' */
    lf_status status;
    bool cut_off;
} reading;

static reading read_lines(const void *data, size_t size)
{
    lf_source *source;
    REQUIRE_OK(lf_source_open_memory("memory", data, size, &source, &test_error));
    lf_list lines = {0};
    for (const char *line; (line = lf_source_line(source));)
        lf_list_printf(test_arena(), &lines, "%s", line);
    const reading result = {lf_list_join(test_arena(), &lines, "|", "|"), lf_source_status(source, &test_error),
                            lf_source_cut_off(source)};
    lf_source_close(source);
    return result;
}

#define LINES(literal) read_lines(literal, sizeof(literal) - 1).lines

static void line_endings_and_encodings(void)
{
    CHECK_TEXT(LINES("a\nb\r\n\r\nc\rd"), "a|b||c|d");
    CHECK_TEXT(LINES("\n"), "");
    CHECK_TEXT(LINES("\xef\xbb\xbfx\n"), "x");
    CHECK_TEXT(LINES("\xff\xfex\0\n\0\xe9\0"), "x|\xc3\xa9");
    CHECK_TEXT(LINES("\xfe\xff\0x\0\n\0y"), "x|y");
    CHECK_TEXT(LINES("\x1b[1;32mx\x1b[0m\xc2\xa0y\0z"), "x y z");
    CHECK(read_lines("\xff\xfex\0y", 5).cut_off);
}

static size_t gzip(const char *text, size_t length, unsigned char *out, size_t room)
{
    z_stream z = {.next_in = (Bytef *)text, .avail_in = (uInt)length, .avail_out = (uInt)room};
    z.next_out = out;
    REQUIRE(deflateInit2(&z, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    CHECK_INT(deflate(&z, Z_FINISH), Z_STREAM_END);
    deflateEnd(&z);
    return z.total_out;
}

static void gzip_whole_joined_cut_and_corrupt(void)
{
    unsigned char data[200];
    const size_t first = gzip("one\n", 4, data, sizeof data);
    const size_t both = first + gzip("two\n", 4, data + first, sizeof data - first);
    CHECK_TEXT(read_lines(data, both).lines, "one|two");
    CHECK(!read_lines(data, both).cut_off);
    CHECK(read_lines(data, both - 5).cut_off);
    data[first - 6] ^= 1;
    CHECK_INT(read_lines(data, both).status, LF_ERROR_IO);
}

static void lines_cross_buffers_intact(void)
{
    enum {
        SIZE = 3 * LF_SOURCE_HEAD_SIZE
    };
    char *text = lf_arena_alloc(test_arena(), 1, SIZE + 1), *joined = lf_arena_alloc(test_arena(), 1, SIZE + 1);
    unsigned char *packed = lf_arena_alloc(test_arena(), 1, SIZE);
    REQUIRE(text && joined && packed);
    uint64_t seed = 3;
    size_t length = 0, joined_length = 0;
    while (length + 3 < SIZE) {
        /* One CRLF falls exactly across the first boundary. */
        if (length == LF_SOURCE_HEAD_SIZE - 1 ||
            (length != LF_SOURCE_HEAD_SIZE - 2 && !random_between(&seed, 0, 5000))) {
            text[length++] = '\r';
            text[length++] = '\n';
            joined[joined_length++] = '|';
        }
        text[length++] = joined[joined_length++] = (char)random_between(&seed, 'a', 'd');
    }
    CHECK(strcmp(read_lines(text, length).lines, joined) == 0);
    CHECK(strcmp(read_lines(packed, gzip(text, length, packed, SIZE)).lines, joined) == 0);
}

static void an_endless_line_is_refused(void)
{
    const size_t size = (size_t)LF_SOURCE_MAX_LINE + 10;
    char *text = lf_arena_alloc(test_arena(), 1, size);
    REQUIRE(text);
    memset(text, 'x', size);
    text[1] = '\n';
    CHECK_INT(read_lines(text, size).status, LF_ERROR_INPUT);
    CHECK_INT(test_error.line, 2);
}

static const char *cells(const char *text)
{
    lf_source *source;
    REQUIRE_OK(lf_source_open_memory("memory", text, strlen(text), &source, &test_error));
    lf_csv_row row = {0};
    const char *line = lf_source_line(source);
    const lf_status status = lf_csv_split(source, line, lf_csv_delimiter(line), true, &row, &test_error);
    const lf_list list = {(void **)row.cells, row.count, row.count};
    const char *joined = status == LF_OK ? lf_list_join(test_arena(), &list, "|", "|") : test_error.message;
    lf_csv_row_free(&row);
    lf_source_close(source);
    return joined;
}

static void csv_is_split(void)
{
    CHECK_TEXT(cells("a, b ,,\" c,\"\"d\"\" \""), "a|b|| c,\"d\" ");
    CHECK_TEXT(cells("\"f(a,b,c)\";1,5;2"), "f(a,b,c)|1,5|2");
    CHECK_TEXT(cells("a\t\t\"b\nc\""), "a||b\nc");
    CHECK_TEXT(cells("a,\"b\nc"), "memory:1: the quote in column 2 is never closed");
}

static void csv_cells_stay_text(void)
{
    static const char *const pairs[][2] = {
        {"plain", "plain"}, {"\t=a\x1b[2J\n\xc3\xa9", "\\x09=a\\x1b[2J\\x0a\xc3\xa9"},
        {"=1+1", "'=1+1"},  {"-2.5", "-2.5"},
        {"-x", "'-x"},      {"@a,\"b\"", "\"'@a,\"\"b\"\"\""},
    };
    for (size_t i = 0; i < LF_COUNT(pairs); i++) {
        lf_text out = {0};
        lf_csv_write_cell(&out, pairs[i][0]);
        CHECK_TEXT(lf_text_string(&out), pairs[i][1]);
        lf_text_free(&out);
    }
}

TEST_SUITE(input, TEST(line_endings_and_encodings), TEST(gzip_whole_joined_cut_and_corrupt),
           TEST(lines_cross_buffers_intact), TEST(an_endless_line_is_refused), TEST(csv_is_split),
           TEST(csv_cells_stay_text))
