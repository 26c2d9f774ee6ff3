/* The kernel behind hipMemset, as in ROCclr's rocblit.cpp and blit.cpp. */
#include "model/heuristics/rule.h"

enum {
    BLOCK = 256
};

static const lf_heuristic_input VERSION = {"version", "VERSION", "ROCm's version", "6.2"};
static const lf_heuristic_input PATTERN = {"pattern-bytes", "1|2|4", "bytes in the pattern that is repeated", "1"};
static const lf_heuristic_input ADDRESS = {"offset", "SIZE", "bytes from an aligned address to the start", "0"};
static const lf_heuristic_input GROUP_LIMIT = {"blit-limit", "N", "DEBUG_CLR_LIMIT_BLIT_WG", NULL};

typedef struct part {
    const char *name;
    int64_t bytes, unit;
} part;

/* Each part that is not empty is a launch. The one with the most bytes stands for the call. */
static void launch_parts(lf_rule_run *run, const part parts[3], int64_t limit)
{
    int64_t most_bytes = 0;
    for (const part *p = parts; p < parts + 3; p++) {
        if (p->bytes == 0)
            continue;
        const int64_t units = p->bytes / p->unit, groups = lf_min(lf_ceil_div(units, BLOCK), limit);
        lf_rule_step(run, p->name, groups, "for " LF_N " store%s of " LF_N " byte%s; rocprof's grd is " LF_N, units,
                     lf_plural(units), p->unit, lf_plural(p->unit), groups * BLOCK);
        if (p->bytes > most_bytes) {
            most_bytes = p->bytes;
            lf_rule_loop(run, units, groups, BLOCK);
            run->work.grid_stride = limit < INT64_MAX;
            run->sketch = (lf_kernel_sketch){LF_JOB_FILL, p->unit, 1};
        }
    }
}

static lf_status decide(lf_rule_run *run)
{
    int64_t bytes, release, offset, limit = INT64_MAX;
    int log_pattern;
    LF_TRY(lf_rule_vendor(run, LF_VENDOR_AMD));
    LF_TRY(lf_rule_positive_length(run, &bytes));
    LF_TRY(lf_rule_release(run, &VERSION, 0, LF_RELEASE(6, 2), &release));
    LF_TRY(lf_rule_choice(run, &PATTERN, &log_pattern));
    LF_TRY(lf_rule_count(run, &ADDRESS, 0, LF_MAX_LENGTH, &offset));
    const bool capped = release >= LF_RELEASE(6, 1);
    const int64_t pattern = INT64_C(1) << log_pattern, unit = capped ? 16 : 8;
    if (bytes % pattern != 0 || offset % pattern != 0)
        return lf_fail(run->error, LF_ERROR_ARGUMENT,
                       "the length and {setting:offset} must be multiples of {setting:pattern-bytes}");
    lf_rule_step(run, "block", BLOCK, "fixed");
    if (capped) {
        const bool given = lf_rule_text(run, &GROUP_LIMIT);
        LF_TRY(given ? lf_rule_count(run, &GROUP_LIMIT, 1, INT32_MAX, &limit) : lf_rule_sm_count(run, &limit));
        lf_rule_step(run, "group_limit", limit, "%s", given ? "as given" : "from 6.1, one work-group for each CU");
    }
    const int64_t head = lf_min(bytes, lf_round_up(offset, unit) - offset), body = lf_round_down(bytes - head, unit);
    const part parts[] = {
        {"head_groups", head, pattern}, {"body_groups", body, unit}, {"tail_groups", bytes - head - body, pattern}};
    launch_parts(run, parts, limit);
    return LF_OK;
}

const lf_library_rule lf_rocclr_rules[] = {
    {
        {"rocclr-fill", "ROCclr", "hipMemset", "ROCm up to 6.2", "source, and a real profile before 6.1",
         LF_INPUTS(&VERSION, &PATTERN, &ADDRESS, &GROUP_LIMIT), "bytes"},
        .decide = decide,
        .kernels = "__amd_rocclr_fillBufferAligned*",
        .block = {BLOCK, 1, 1},
    },
    {.decide = NULL},
};
