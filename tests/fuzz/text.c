/* Targets for the small parsers that the readers and the command share. */
#include <math.h>
#include <string.h>

#include "launchfit/advice.h"
#include "launchfit/trait_notation.h"
#include "model/trait_notation.h"
#include "support/csv.h"
#include "support/demangle.h"
#include "support/format.h"
#include "support/number.h"
#include "support/short_name.h"
#include "tests/fuzz/targets.h"

static lf_source *open_text(const char *text, size_t size)
{
    lf_source *source = NULL;
    EXPECT(lf_source_open_memory("input", text, size, &source, NULL) == LF_OK);
    return source;
}

/* Whatever its cells hold, a row that we write is one row of as many cells. */
static void expect_row_survives(const lf_csv_row *row)
{
    lf_text text = {0};
    for (size_t i = 0; i < row->count; i++) {
        lf_text_add(&text, "x,");
        lf_csv_write_cell(&text, row->cells[i]);
        lf_text_add(&text, ",");
    }
    lf_text_add(&text, "x");
    lf_source *source = open_text(text.data, text.length);
    lf_csv_row again = {0};
    EXPECT(lf_csv_split(source, lf_source_line(source), ',', true, &again, NULL) == LF_OK);
    EXPECT(again.count == 2 * row->count + 1 && !lf_source_line(source));
    lf_csv_row_free(&again);
    lf_source_close(source);
    lf_text_free(&text);
}

/* Compression, archives, encodings, lines and CSV. */
bool fuzz_source(const fuzz_input *input)
{
    lf_error error = {0};
    lf_csv_row row = {0};
    lf_source *source = NULL;
    if (!fuzz_succeeded(lf_source_open_memory("input", input->data, input->size, &source, &error), &error))
        return false;
    const char delimiter = lf_csv_delimiter(lf_source_head(source, NULL));
    for (const char *line; (line = lf_source_line(source));) {
        EXPECT(!strpbrk(line, "\r\n"));
        const bool first = lf_source_line_number(source) == 1;
        if (fuzz_succeeded(lf_csv_split(source, line, delimiter, input->size % 2, &row, &error), &error) && first &&
            row.count < LF_CSV_MAX_COLUMNS / 2)
            expect_row_survives(&row);
    }
    const bool accepted = fuzz_succeeded(lf_source_status(source, &error), &error);
    lf_csv_row_free(&row);
    lf_source_close(source);
    return accepted;
}

static void read_as_numbers(lf_arena *arena, const char *text)
{
    double real;
    int64_t count, again;
    lf_dim3 shape, same;
    EXPECT(!lf_parse_real(text, &real) || (isfinite(real) && real >= 0));
    EXPECT(!lf_parse_count(text, &count) || count >= 0);
    if (lf_parse_size(text, &count) && count <= INT64_C(1) << 53)
        EXPECT(lf_parse_size(lf_format_size(arena, count), &again) && again == count);
    if (lf_parse_shape(text, &shape))
        EXPECT(shape.x == 0 /* which would read as hexadecimal */ ||
               (lf_parse_shape(lf_format_shape(arena, shape), &same) && memcmp(&shape, &same, sizeof same) == 0));
}

static bool set_trait(lf_arena *arena, lf_traits *traits, const char *name, const char *value)
{
    lf_error error = {0};
    const lf_field *trait = lf_field_find(lf_trait_fields, name, NULL);
    if (!trait || !fuzz_succeeded(lf_field_parse(arena, trait, name, value, traits, &error), &error))
        return false;
    const char *written = lf_format_trait(arena, trait, traits);
    EXPECT(!*written || lf_field_parse(arena, trait, name, written, traits, NULL) == LF_OK);
    return true;
}

/* Lines of NAME=VALUE, with the name of a trait or "work". Every value is tried as each kind of number too. */
bool fuzz_notation(const fuzz_input *input)
{
    lf_traits *traits = &(lf_traits)LF_TRAITS_INIT;
    lf_problem problem = LF_PROBLEM_INIT;
    bool accepted = true;
    char *rest = lf_arena_copy(input->arena, input->data, input->size + 1);
    for (char *value; (value = strsep(&rest, "\n"));) {
        const char *name = strsep(&value, "=");
        if (!value)
            continue;
        read_as_numbers(input->arena, value);
        accepted &= strcmp(name, "work") == 0 ? lf_parse_shape(value, &problem.work)
                                              : set_trait(input->arena, traits, name, value);
    }
    lf_error error = {0};
    lf_kernel kernel = LF_KERNEL_INIT;
    const lf_advice *advice = NULL;
    kernel.traits = traits;
    accepted =
        accepted && fuzz_succeeded(lf_advise(fuzz_some_device(input), &kernel, &problem, &advice, &error), &error);
    lf_free(advice);
    return accepted;
}

/* Each line is the name of a kernel, and the first is that of a device as well. */
bool fuzz_names(const fuzz_input *input)
{
    const size_t width = 16 + input->size % 64;
    lf_list names = {0};
    char *rest = lf_arena_copy(input->arena, input->data, input->size + 1);
    for (const char *name; names.count < 4 && (name = strsep(&rest, "\n"));) {
        lf_list_push(input->arena, &names, name);
        EXPECT(lf_bare_name(input->arena, lf_demangle(input->arena, name)));
    }
    EXPECT(names.count > 0);
    const char *const *shortened = lf_short_names(input->arena, LF_ITEMS(char, names), names.count, width);
    for (size_t i = 0; i < names.count; i++)
        EXPECT(strlen(shortened[i]) <= width);

    lf_error error = {0};
    lf_device *device = NULL;
    const lf_device_hint hint = {sizeof hint, names.items[0], names.count > 1 ? names.items[1] : NULL, LF_UNKNOWN,
                                 NULL};
    if (input->size < 24 && fuzz_succeeded(lf_catalog_identify(input->catalog, &hint, &device, &error), &error))
        lf_free(device);
    return true;
}
