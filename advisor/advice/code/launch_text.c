/* A launch as people type or paste it. */
#include <string.h>

#include "advisor/advice/code/code.h"
#include "support/error.h"
#include "support/number.h"
#include "support/text.h"

enum {
    LONGEST = 255,
    MOST_PARTS = 4 /* the last is a stream */
};

/* Cuts at the commas that are outside brackets. Returns how many parts there are. */
static size_t split(char *text, char *parts[MOST_PARTS])
{
    size_t count = 1;
    int depth = 0;
    parts[0] = text;
    for (char *at = text; *at; at++) {
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        *at = (char)(*at == '{' ? '(' : *at == '}' ? ')' : *at);
        if (*at != ',' || depth > 0)
            continue;
        *at = '\0';
        if (count++ < MOST_PARTS)
            parts[count - 1] = at + 1;
    }
    return count;
}

static char *inside_chevrons(char *text)
{
    char *start = strstr(text, "<<<"), *end = strstr(text, ">>>");
    if (end)
        *end = '\0';
    return start && (!end || start < end) ? start + 3 : text;
}

static lf_status read_shape(const char *what, char *part, lf_dim3 *shape, lf_error *error)
{
    const char *text = lf_trim(part), *bare = lf_after_prefix(text, "dim3");
    if (!lf_parse_shape(bare ? bare : text, shape) || lf_shape_volume(*shape) < 1)
        return lf_fail(
            error, LF_ERROR_ARGUMENT,
            "the %s of the launch is \"%.60s\", and must be positive numbers, such as 256, 16x16 or dim3(16, 16)", what,
            text);
    return LF_OK;
}

lf_status lf_launch_parse(const char *text, lf_launch *launch, lf_error *error)
{
    char copy[LONGEST + 1] = {0}, *parts[MOST_PARTS];
    lf_launch parsed = LF_LAUNCH_INIT;
    int64_t stream;
    strncpy(copy, text, LONGEST);
    const size_t count = split(inside_chevrons(copy), parts);
    if (strlen(text) > LONGEST || count < 2 || count > MOST_PARTS ||
        (count == MOST_PARTS && (!lf_parse_count(parts[3], &stream) || stream != 0)))
        return lf_fail(error, LF_ERROR_ARGUMENT,
                       "\"%.80s\" is not GRID,BLOCK[,SMEM], such as 4096,256 or 128x128,16x16,1024; outside dim3(), "
                       "commas separate those three",
                       text);
    LF_TRY(read_shape("grid", parts[0], &parsed.grid, error));
    LF_TRY(read_shape("block", parts[1], &parsed.block, error));
    if (count > 2 && !lf_parse_size(parts[2], &parsed.dynamic_smem))
        return lf_fail(error, LF_ERROR_ARGUMENT,
                       "the dynamic shared memory of the launch is \"%.60s\", and must be a size, such as 1024 or 48K",
                       lf_trim(parts[2]));
    LF_TRY(lf_check_range("the threads of the present block", lf_volume(parsed.block), 1, LF_MAX_THREADS, error));
    for (int axis = 0; axis < 3; axis++)
        LF_TRY(
            lf_check_range("an extent of the present grid", lf_extent_along(parsed.grid, axis), 1, INT32_MAX, error));
    *launch = parsed;
    return lf_check_range("the present dynamic shared memory", lf_or(parsed.dynamic_smem, 0), 0, LF_MAX_DYNAMIC_SMEM,
                          error);
}
