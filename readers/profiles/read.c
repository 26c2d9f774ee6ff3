/* Finding the profiles in a file, and the format that reads each. */
#include <inttypes.h>
#include <string.h>

#include "readers/profiles/profile.h"
#include "readers/profiles/tables/profile_table.h"
#include "readers/profiles/traces/fence.h"
#include "readers/profiles/wrong_files.h"
#include "support/error.h"
#include "support/transcript.h"

#define FORMAT(name) extern const lf_profile_format lf_##name##_format;
#include "profile_formats.inc"
#undef FORMAT

static const lf_profile_format *const FORMATS[] = {
#define FORMAT(name) &lf_##name##_format,
#include "profile_formats.inc"
};

enum {
    MAX_PROFILES = 1024,
    MAX_PASSES = 64 /* over the lines of one job */
};

typedef struct found_profile {
    lf_profile profile;
    size_t format;
    lf_likeness likeness;
} found_profile;

typedef struct profile_search {
    lf_arena *arena;
    const char *path;
    lf_error *error;
    lf_list found;                 /* of found_profile */
    const char *advice;            /* for a file that turns out to have none */
    const char *failure;           /* the first that a profiler reports */
    bool tried[LF_COUNT(FORMATS)]; /* on the present job */

    /* The best fit for the latest head. */
    size_t format;
    lf_likeness likeness;
} profile_search;

static bool recognise(void *search, const char *head, size_t length)
{
    profile_search *s = search;
    s->likeness = LF_UNLIKE;
    for (size_t i = 0; i < LF_COUNT(FORMATS) && s->likeness != LF_CERTAIN; i++) {
        const lf_likeness fit = s->tried[i] ? LF_UNLIKE : FORMATS[i]->recognise(head, length);
        if (fit > s->likeness) {
            s->likeness = fit;
            s->format = i;
        }
    }
    if (s->likeness == LF_UNLIKE && !s->advice && s->found.count == 0)
        s->advice = lf_explain_wrong_file(head, length);
    return s->likeness != LF_UNLIKE;
}

/* No format takes a profiler's messages, so each of them comes by here. */
static bool recognise_text(void *search, const char *head, size_t length)
{
    profile_search *s = search;
    s->failure = s->failure ? s->failure : lf_find_profiler_failure(s->arena, head, length);
    return recognise(s, head, length);
}

static lf_profile empty_profile(const profile_search *s)
{
    return (lf_profile){
        .arena = s->arena,
        .path = s->path,
        .format = FORMATS[s->format]->name,
        .vendor = FORMATS[s->format]->vendor,
        .mean_launch_call_ns = LF_UNKNOWN,
        .rank = LF_UNKNOWN,
        .time = LF_TIME_USE_UNKNOWN,
    };
}

/* The jobs that print one kind of table share a profile. A trace, or a log with its replay, is whole in itself. */
static lf_status choose_profile(profile_search *s, lf_profile **profile)
{
    for (size_t i = 0; i < s->found.count && !FORMATS[s->format]->takes_bytes; i++) {
        found_profile *found = s->found.items[i];
        *profile = &found->profile;
        if (found->format == s->format && !found->profile.log)
            return LF_OK;
    }
    if (s->found.count == MAX_PROFILES)
        return lf_fail_at(s->error, s->path, LF_UNKNOWN, "holds more than %d profiles", MAX_PROFILES);
    const found_profile fresh = {empty_profile(s), s->format, s->likeness};
    *profile = lf_list_add(s->arena, &s->found, &fresh, sizeof fresh);
    return *profile ? LF_OK : lf_fail_memory(s->error);
}

static lf_status read_run(const profile_search *s, lf_source *source, lf_profile *profile, lf_error *error)
{
    const lf_status status = FORMATS[s->format]->read(source, profile, error);
    const lf_status ended = lf_profile_end_run(profile, status == LF_OK ? error : NULL);
    return status == LF_OK ? ended : status;
}

/* Beside a profiler's report, a table that only looks like one of kernels most often lists the same launches. */
static void name_table(const profile_search *s, lf_source *source, lf_profile *report)
{
    lf_profile table = empty_profile(s);
    read_run(s, source, &table, NULL);
    if (table.groups.count > 0)
        lf_profile_leave_unread(report,
                                "the table of kernels at line %" PRId64 " is not read; audit it as a file of its own",
                                LF_ITEMS(lf_profile_group, table.groups)[0]->sum.line);
}

/* Each format has the lines that those before it passed over. */
static lf_status read_job(profile_search *s, lf_transcript *transcript, lf_source *source)
{
    lf_profile *report = NULL;
    memset(s->tried, 0, sizeof s->tried);
    int pass = 0;
    for (; source && lf_source_find(source, recognise_text, s); pass++) {
        lf_profile *profile = NULL;
        if (pass == MAX_PASSES)
            return lf_fail_at(s->error, s->path, LF_UNKNOWN, "holds more than %d traces in a row", MAX_PASSES);
        if (report && s->likeness == LF_POSSIBLE) {
            name_table(s, source, report);
        } else {
            LF_TRY(choose_profile(s, &profile));
            LF_TRY(read_run(s, source, profile, s->error));
        }
        const bool fruitful = profile && profile->groups.count > 0;
        report = report || !fruitful ? report : profile;
        /* A trace ends at its last bracket, and another may follow. */
        s->tried[s->format] = !fruitful || !FORMATS[s->format]->takes_bytes;
        while (lf_source_line(source))
            lf_source_pass_over(source);
        source = lf_transcript_rest(transcript);
    }
    if (pass == 0 && s->found.count > 0)
        lf_note_headless_rows(s->found.items[s->found.count - 1], source);
    return LF_OK;
}

static lf_status read_text(profile_search *s, lf_source *file)
{
    lf_transcript *transcript;
    LF_TRY(lf_transcript_open(file, &transcript, s->error));
    lf_status status = LF_OK;
    for (lf_source *job; status == LF_OK && (job = lf_transcript_next_job(transcript));)
        status = read_job(s, transcript, job);
    return lf_transcript_close(transcript, status, s->error);
}

/* Text has a stray NUL at most, or a run of them where a log was rotated. */
static bool is_binary(const char *head, size_t length)
{
    size_t runs = 0;
    for (size_t i = 1; i < length; i++)
        runs += !head[i] && head[i - 1];
    return lf_after_prefix(head, "\177ELF") || runs > 16 + length / 2048;
}

static lf_status read_file(profile_search *s, lf_source *file)
{
    size_t length;
    const char *head = lf_source_head(file, &length), *json = lf_find_document(head);
    LF_TRY(lf_source_status(file, s->error));
    if (length == 0 && !lf_source_cut_off(file))
        return lf_fail_at(s->error, s->path, LF_UNKNOWN, "the file is empty");
    for (size_t i = 0; i < LF_COUNT(FORMATS); i++)
        s->tried[i] = !FORMATS[i]->takes_bytes;
    const bool amid_text = json && json != lf_skip_spaces(head) && strlen(head) == length;
    if (amid_text || !recognise(s, head, length))
        return is_binary(head, length) ? LF_OK : read_text(s, file);
    lf_profile *profile;
    LF_TRY(choose_profile(s, &profile));
    const lf_status status = read_run(s, file, profile, s->error);
    /* A reader that was starved of input has only the symptom to report. */
    LF_TRY(lf_source_status(file, s->error));
    return status;
}

static lf_status fail_without_profile(const profile_search *s, bool cut_off)
{
    if (cut_off)
        return lf_fail_at(s->error, s->path, LF_UNKNOWN, "the file is cut off before any kernel launch");
    if (s->advice)
        return lf_fail_at(s->error, s->path, LF_UNKNOWN, "found no kernel launches: %s", s->advice);
    return lf_fail_at(s->error, s->path, LF_UNKNOWN,
                      "found no kernel launches in a format that we know ({help:audit} lists them)");
}

/* A skipped row is the cause if there is one. Otherwise a format gives its advice last. */
static lf_status fail_without_launches(lf_profile *profile, lf_likeness likeness, lf_error *error)
{
    const char *cause = profile->first_skip;
    /* Bad rows are damage only in what is likely a profile. Other reports have tables too. */
    profile->holds_no_launches = (!cause || likeness == LF_POSSIBLE) && !profile->cut_off;
    if (!cause && profile->notes.count > 0)
        cause = profile->notes.items[profile->notes.count - 1];
    return lf_fail_at(error, profile->path, LF_UNKNOWN, "this %s file has no kernel launch that can be read%s%s%s",
                      profile->format, profile->cut_off ? ", and is cut off" : "", cause ? "; " : "",
                      cause ? cause : "");
}

static bool has_result(const lf_profile *profile)
{
    return profile->groups.count > 0 || (profile->may_be_empty && profile->skipped_rows == 0);
}

/* Links those that have a result, and returns the first, or NULL. That one tells of any that were damaged. */
static lf_profile *link_profiles(const profile_search *s)
{
    lf_profile *first = NULL;
    for (size_t i = s->found.count; i-- > 0;) {
        lf_profile *profile = s->found.items[i];
        if (!has_result(profile))
            continue;
        if (profile->runs > 1)
            lf_profile_note(
                profile,
                "the file holds %" PRId64
                " runs or ranks, which are added up; a kernel whose time differs between them keeps a row for each",
                profile->runs);
        profile->next = first;
        first = profile;
    }
    for (size_t i = 0; first && i < s->found.count; i++) {
        const lf_profile *other = s->found.items[i];
        if (!has_result(other) && (other->first_skip || other->cut_off))
            lf_profile_leave_unread(first, "the file's %s output is not read: %s", other->format,
                                    other->first_skip ? other->first_skip : "it is cut off");
    }
    if (first && s->failure)
        lf_profile_leave_unread(first, "launches may be missing, since the profiler says: %s", s->failure);
    return first;
}

lf_status lf_profile_read(lf_arena *arena, lf_source *source, lf_profile *profile, lf_error *error)
{
    profile_search s = {.arena = arena, .path = lf_arena_string(arena, lf_source_name(source)), .error = error};
    lf_status status = read_file(&s, source);
    const bool cut_off = lf_source_cut_off(source);
    if (s.found.count == 0) {
        status = status == LF_OK ? fail_without_profile(&s, cut_off) : status;
        *profile = empty_profile(&s);
        profile->holds_no_launches = status == LF_ERROR_INPUT && !cut_off;
        profile->hides_launches = s.failure != NULL;
        return status;
    }
    const found_profile *found = s.found.items[0];
    const lf_profile *first = link_profiles(&s);
    *profile = first ? *first : found->profile;
    profile->cut_off |= cut_off;
    profile->recognised = first || found->likeness >= LF_LIKELY;
    profile->hides_launches |= !first && s.failure;
    LF_TRY(status);
    return first ? LF_OK : fail_without_launches(profile, found->likeness, error);
}
