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
        depth += (strchr("({[", *at) != NULL) - (strchr(")}]", *at) != NULL);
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

/* The 096 of 4,096,256 gives away a comma that was to group digits. */
static lf_status check_commas(const char *text, lf_error *error)
{
    for (const char *comma = text; (comma = strstr(comma, ",0")); comma++)
        if (lf_is_digit(comma[2]))
            return lf_fail(error, LF_ERROR_ARGUMENT,
                           "\"%.80s\" is ambiguous: commas separate grid, block and bytes, and cannot group digits too",
                           text);
    return LF_OK;
}

static lf_status read_shape(const char *what, char *part, lf_dim3 *shape, lf_error *error)
{
    const char *text = lf_trim(part);
    LF_TRY(lf_read_shape(what, text, true, shape, error));
    return lf_shape_volume(*shape) >= 1
               ? LF_OK
               : lf_fail(error, LF_ERROR_ARGUMENT,
                         "%s is '%.60s', and must be positive numbers, such as 256, 16x16 or dim3(16, 16)", what, text);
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
    LF_TRY(check_commas(text, error));
    LF_TRY(read_shape("the grid of the launch", parts[0], &parsed.grid, error));
    LF_TRY(read_shape("the block of the launch", parts[1], &parsed.block, error));
    if (count > 2)
        LF_TRY(lf_read_count("the dynamic shared memory of the launch", lf_trim(parts[2]), true, &parsed.dynamic_smem,
                             error));
    LF_TRY(lf_check_range("the threads of the present block", lf_volume(parsed.block), 1, LF_MAX_THREADS, error));
    for (int axis = 0; axis < 3; axis++)
        LF_TRY(
            lf_check_range("an extent of the present grid", lf_extent_along(parsed.grid, axis), 1, INT32_MAX, error));
    *launch = parsed;
    return lf_check_range("the present dynamic shared memory", lf_or(parsed.dynamic_smem, 0), 0, LF_MAX_DYNAMIC_SMEM,
                          error);
}
