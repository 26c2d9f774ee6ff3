#include "advisor/audit/selection.h"

#include <string.h>

#include "advisor/audit/checks.h"
#include "advisor/audit/libraries.h"
#include "support/error.h"
#include "support/map.h"
#include "support/text.h"

static const double SHARE_WORTH_A_WARNING = 0.01;
/* Some of this is hidden whenever the host runs ahead of the GPU. */
static const double LAUNCH_SHARE_WORTH_A_WARNING = 0.02;
/* Fewer launches than this are no loop that a graph or fusion would pay for. */
static const double MANY_LAUNCHES = 100;

static const char NO_LIBRARY[] = "none";

static bool equals(const char *text, const char *word)
{
    return strcasecmp(text, word) == 0;
}

/* A misspelt filter would let every finding slip past --fail-on. */
static lf_status check_words(lf_arena *arena, const char *const *words, const lf_list *known, const char *what,
                             lf_error *error)
{
    for (; words && *words; words++) {
        lf_spelling spelling = {.typed = *words};
        size_t i = 0;
        for (; i < known->count && !equals(known->items[i], *words); i++)
            lf_spelling_offer(&spelling, known->items[i]);
        if (i < known->count)
            continue;
        if (spelling.best)
            return lf_fail(error, LF_ERROR_ARGUMENT, "no %s is called '%s'; did you mean %s?", what, *words,
                           spelling.best);
        return lf_fail(error, LF_ERROR_ARGUMENT, "no %s is called '%s'; there are %s", what, *words,
                       lf_list_join(arena, known, ", ", " and "));
    }
    return LF_OK;
}

lf_status lf_check_filters(lf_arena *arena, const lf_audit_options *options, lf_error *error)
{
    lf_list ids = {0}, libraries = lf_library_names(arena);
    for (size_t i = 0; lf_finding_id(i); i++)
        lf_list_push(arena, &ids, lf_finding_id(i));
    lf_list_push(arena, &libraries, NO_LIBRARY);
    if (lf_arena_failed(arena))
        return lf_fail_memory(error);
    LF_TRY(check_words(arena, options->only_findings, &ids, "finding", error));
    LF_TRY(check_words(arena, options->ignored_findings, &ids, "finding", error));
    return check_words(arena, options->libraries, &libraries, "library", error);
}

/* Each part between stars, in order. Brackets stay literal, since C++ names are full of them. */
static bool contains_pattern(const char *text, const char *pattern)
{
    for (; *pattern; pattern += *pattern == '*') {
        const size_t length = strcspn(pattern, "*");
        while (*text && strncasecmp(text, pattern, length) != 0)
            text++;
        if (!*text && length > 0)
            return false;
        text += length;
        pattern += length;
    }
    return true;
}

static bool any(const char *const *list, const char *text, bool (*matches)(const char *, const char *))
{
    for (; text && list && *list; list++)
        if (matches(text, *list))
            return true;
    return false;
}

bool lf_kernel_wanted(const lf_audit_options *options, const char *name, const char *library)
{
    return (!options->kernel_patterns || any(options->kernel_patterns, name, contains_pattern)) &&
           (!options->libraries || any(options->libraries, library ? library : NO_LIBRARY, equals));
}

bool lf_finding_wanted(const lf_audit_options *options, const lf_finding *finding)
{
    return finding->severity >= options->least_severity &&
           (!options->only_findings || any(options->only_findings, finding->id, equals)) &&
           !any(options->ignored_findings, finding->id, equals);
}

typedef struct stake_sum {
    double stake_ns, calls;
} stake_sum;

static bool is_launch_bound(const lf_finding *finding)
{
    return strcmp(finding->id, "launch_bound") == 0;
}

/* One fix serves all the shapes of a kernel, and one graph all the short kernels, so they are weighed together. */
static stake_sum *tally_for(lf_arena *arena, lf_map *tallies, lf_text *key, const lf_finding *finding)
{
    if (finding->severity != LF_SEVERITY_WARNING || finding->stake_ns < 0 || strcmp(finding->id, "wrong_device") == 0)
        return NULL;
    lf_text_clear(key);
    lf_text_printf(key, "%s %s", finding->id, finding->kernel && !is_launch_bound(finding) ? finding->kernel : "");
    stake_sum *found = lf_map_get(tallies, lf_text_string(key), key->length);
    if (!found && (found = lf_arena_alloc(arena, 1, sizeof *found)))
        lf_map_put(arena, tallies, lf_text_string(key), key->length, found);
    return found;
}

static bool worth_a_warning(const lf_finding *finding, const stake_sum *sum, double total_ns)
{
    if (is_launch_bound(finding))
        return sum->stake_ns >= LAUNCH_SHARE_WORTH_A_WARNING * total_ns && sum->calls >= MANY_LAUNCHES;
    return sum->stake_ns >= SHARE_WORTH_A_WARNING * total_ns;
}

void lf_temper_findings(lf_arena *arena, lf_list *findings, int64_t total_ns)
{
    lf_map tallies = {0};
    lf_text key = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const lf_finding *finding = findings->items[i];
        stake_sum *sum = tally_for(arena, &tallies, &key, finding);
        if (sum)
            *sum = (stake_sum){sum->stake_ns + finding->stake_ns, sum->calls + (double)finding->calls};
    }
    for (size_t i = 0; i < findings->count; i++) {
        lf_finding *finding = findings->items[i];
        const stake_sum *sum = tally_for(arena, &tallies, &key, finding);
        if (sum && !worth_a_warning(finding, sum, (double)total_ns))
            finding->severity = LF_SEVERITY_INFO;
    }
    if (key.failed)
        lf_arena_set_failed(arena);
    lf_text_free(&key);
}
