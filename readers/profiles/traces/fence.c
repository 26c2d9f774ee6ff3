#include "readers/profiles/traces/fence.h"

#include <string.h>

/* A log's line may start with a square bracket too. */
static const char *opening_bracket(const char *text)
{
    text = lf_skip_spaces(text);
    return *text == '{' || (*text == '[' && strchr("{]", *lf_skip_spaces(text + 1))) ? text : NULL;
}

/* Programs print JSON of their own, so amid their output a trace must start with one of its keys. */
static const char *find_printed_trace(const char *head)
{
    static const char *const keys[] = {"\"schemaVersion\"", "\"deviceProperties\"", "\"traceEvents\"",
                                       "\"rocprofiler-sdk-tool\""};
    for (const char *at = head; (at = strchr(at, '{')); at++) {
        const char *start = at > head && at[-1] == ' ' ? at - 1 : at;
        if (start > head && start[-1] != '\n')
            continue;
        for (size_t i = 0; i < LF_COUNT(keys); i++)
            if (lf_after_prefix(lf_skip_spaces(at + 1), keys[i]))
                return strstr(at, "\"ph\"") || strstr(at, "\"agents\"") ? at : NULL;
    }
    return NULL;
}

const char *lf_find_document(const char *head)
{
    const char *bracket = opening_bracket(head), *line_end = bracket ? strchr(bracket, '\n') : NULL;
    /* A program's own record on the first line. */
    if (line_end && line_end[-1] == '}' && !memmem(bracket, (size_t)(line_end - bracket), "\"ph\"", 4) &&
        find_printed_trace(line_end))
        return find_printed_trace(line_end);
    for (const char *at = head; !bracket && (at = strstr(at, "```"));)
        bracket = opening_bracket(at += strcspn(at, "\r\n"));
    return bracket ? bracket : find_printed_trace(head);
}

lf_json_reader lf_start_document(lf_source *source)
{
    const char *head = lf_source_head(source, NULL), *bracket = lf_find_document(head);
    size_t lines = 0;
    if (bracket != lf_skip_spaces(head))
        for (const char *at = head; bracket && at < bracket; at++)
            lines += *at == '\n';
    for (size_t i = 0; i < lines && lf_source_line(source); i++)
        lf_source_pass_over(source);
    lf_json_reader json = lf_json_start(source);
    json.line += lines > 0 ? lf_source_line_number(source) : 0;
    return json;
}

lf_status lf_finish_document(lf_json_reader *json, lf_status status, lf_profile *profile, lf_error *error)
{
    if (status == LF_OK && !json->stopped && lf_json_peek(json) &&
        lf_source_give_back(json->source, (size_t)(json->end - json->at))) {
        json->at = json->end;
        json->source = NULL;
    }
    return lf_json_finish(json, status, &profile->cut_off, error);
}
