/* Choosing the format that reads a file. */
#include "readers/profiles/profile.h"
#include "readers/profiles/wrong_files.h"
#include "support/error.h"

#define FORMAT(name) extern const lf_profile_format lf_##name##_format;
#include "profile_formats.inc"
#undef FORMAT

static const lf_profile_format *const FORMATS[] = {
#define FORMAT(name) &lf_##name##_format,
#include "profile_formats.inc"
};

static lf_status recognise(lf_source *source, const lf_profile_format **format, lf_likeness *likeness, lf_error *error)
{
    size_t length;
    const char *head = lf_source_head(source, &length);
    const char *path = lf_source_name(source);
    LF_TRY(lf_source_status(source, error));
    if (length == 0 && !lf_source_cut_off(source))
        return lf_fail_at(error, path, LF_UNKNOWN, "the file is empty");
    lf_likeness best = LF_UNLIKE;
    for (size_t i = 0; i < LF_COUNT(FORMATS) && best != LF_CERTAIN; i++) {
        const lf_likeness fit = FORMATS[i]->recognise(head, length);
        if (fit > best) {
            *likeness = best = fit;
            *format = FORMATS[i];
        }
    }
    if (best == LF_UNLIKE && lf_source_cut_off(source))
        return lf_fail_at(error, path, LF_UNKNOWN, "the file is cut off before any kernel launch");
    const char *advice = best == LF_UNLIKE ? lf_explain_wrong_file(head, length) : NULL;
    if (advice)
        return lf_fail_at(error, path, LF_UNKNOWN, "found no kernel launches: %s", advice);
    if (best == LF_UNLIKE)
        return lf_fail_at(error, path, LF_UNKNOWN,
                          "found no kernel launches in a format that we know ({help:audit} lists them)%s",
                          length >= LF_SOURCE_HEAD_SIZE - 8 ? "; only the first MiB was searched, so cut off "
                                                              "whatever comes before the launches"
                                                            : "");
    return LF_OK;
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

lf_status lf_profile_read(lf_arena *arena, lf_source *source, lf_profile *profile, lf_error *error)
{
    const lf_profile_format *format = FORMATS[0];
    *profile = (lf_profile){
        .arena = arena,
        .path = lf_arena_string(arena, lf_source_name(source)),
        .mean_launch_call_ns = LF_UNKNOWN,
    };
    lf_likeness likeness = LF_UNLIKE;
    const lf_status recognised = recognise(source, &format, &likeness, error);
    profile->holds_no_launches = recognised == LF_ERROR_INPUT && !lf_source_cut_off(source);
    LF_TRY(recognised);
    profile->format = format->name;
    profile->vendor = format->vendor;
    const lf_status status = format->read(source, profile, error);
    lf_timeline_finish(&profile->timeline);
    /* A reader that was starved of input has only the symptom to report. */
    LF_TRY(lf_source_status(source, error));
    LF_TRY(status);
    profile->cut_off |= lf_source_cut_off(source);
    if (profile->groups.count == 0)
        return fail_without_launches(profile, likeness, error);
    return LF_OK;
}
