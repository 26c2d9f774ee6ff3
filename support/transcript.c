#include "support/transcript.h"

#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/line_store.h"

typedef struct labelled_line {
    lf_text text;
    lf_labels labels;
    int64_t number;
} labelled_line;

struct lf_transcript {
    lf_line_supplier supplier; /* first, so that one is the other */
    lf_source *file, *source;
    labelled_line line;
    const char *ahead; /* the file's latest line, which may go on from `line` */
    lf_labels ahead_labels, indent_owner;
    int64_t unfinished; /* the number of the line that has no ending */
    bool started, too_long;

    lf_line_store jobs;
    lf_stored_line waiting; /* the next of `jobs`, if it has text */
    int64_t job;

    lf_line_store passed, rest;
    bool giving_rest;
};

static void look_ahead(lf_transcript *t)
{
    if ((t->ahead = lf_source_line(t->file)))
        lf_read_labels(t->ahead, &t->ahead_labels);
}

/* MSBuild's console names the project only when it changes. */
static void inherit_job(lf_transcript *t)
{
    lf_labels *labels = &t->line.labels;
    const size_t length = labels->sure.length;
    if (labels->heads_indent) {
        t->indent_owner = *labels;
    } else if (t->indent_owner.heads_indent && labels->sure.job_length == 0 &&
               lf_after_prefix(lf_text_string(&t->line.text) + length, "  ")) {
        *labels = t->indent_owner;
        labels->sure.length = length;
        labels->all = labels->sure;
    }
}

static bool take_from_file(lf_transcript *t)
{
    labelled_line *line = &t->line;
    if (!t->ahead || t->too_long)
        return false;
    lf_text_clear(&line->text);
    line->labels = t->ahead_labels;
    line->number = lf_source_line_number(t->file);
    const char *part = t->ahead;
    do {
        lf_text_add(&line->text, part);
        if (lf_source_line_unfinished(t->file))
            t->unfinished = line->number;
        t->too_long = line->text.length > LF_SOURCE_MAX_LINE;
        look_ahead(t);
        part = t->ahead && t->ahead_labels.continues ? t->ahead + t->ahead_labels.all.length : NULL;
    } while (part && !t->too_long);
    if (line->text.failed || t->too_long)
        return false;
    inherit_job(t);
    return true;
}

/* Whether the present job has another line. */
static bool take_from_job(lf_transcript *t, lf_stored_line *taken)
{
    const labelled_line *line = &t->line;
    if (take_from_file(t)) {
        *taken = (lf_stored_line){lf_text_string(&line->text) + line->labels.all.length, line->number, 0};
        if (line->labels.all.job_length == 0)
            return true;
        do
            lf_line_store_add(&t->jobs, line->number, lf_text_string(&line->text), &line->labels);
        while (take_from_file(t));
    }
    if ((!t->waiting.text && !lf_line_store_next(&t->jobs, &t->waiting)) || t->waiting.job != t->job)
        return false;
    *taken = t->waiting;
    t->waiting.text = NULL;
    return true;
}

static bool supply(lf_line_supplier *supplier, lf_text *text, int64_t *number)
{
    lf_transcript *t = (lf_transcript *)supplier;
    lf_stored_line line;
    if (!(t->giving_rest ? lf_line_store_next(&t->rest, &line) : take_from_job(t, &line)))
        return false;
    lf_text_add(text, line.text);
    if (line.number != t->unfinished)
        lf_text_add(text, "\n");
    *number = line.number;
    return true;
}

static void take_back(lf_line_supplier *supplier, const char *line, int64_t number)
{
    lf_line_store_add(&((lf_transcript *)supplier)->passed, number, line, NULL);
}

lf_status lf_transcript_open(lf_source *file, lf_transcript **transcript, lf_error *error)
{
    lf_transcript *t = calloc(1, sizeof *t);
    if (!t)
        return lf_fail_memory(error);
    t->supplier = (lf_line_supplier){supply, take_back};
    t->file = file;
    const lf_status status = lf_source_open_lines(file, &t->supplier, &t->source, error);
    if (status != LF_OK) {
        free(t);
        return status;
    }
    *transcript = t;
    return LF_OK;
}

lf_source *lf_transcript_next_job(lf_transcript *t)
{
    lf_line_store_clear(&t->passed);
    lf_line_store_clear(&t->rest);
    t->giving_rest = false;
    lf_source_restart(t->source);
    if (!t->started) {
        t->started = true;
        look_ahead(t);
        return t->source;
    }
    for (lf_stored_line unread; take_from_job(t, &unread);)
        continue;
    t->job = t->waiting.job;
    return t->waiting.text ? t->source : NULL;
}

lf_source *lf_transcript_rest(lf_transcript *t)
{
    lf_line_store_clear(&t->rest);
    if (!t->passed.database || t->passed.problem || t->rest.problem)
        return NULL;
    t->rest = t->passed;
    t->passed = (lf_line_store){0};
    t->giving_rest = true;
    lf_source_restart(t->source);
    return t->source;
}

static lf_status check_input(const lf_transcript *t, lf_error *error)
{
    const char *path = lf_source_name(t->file);
    const char *const problems[] = {t->jobs.problem, t->passed.problem, t->rest.problem};
    LF_TRY(lf_source_status(t->source, error));
    if (t->too_long)
        return lf_fail_at(error, path, t->line.number, "the line is longer than %d MiB", LF_SOURCE_MAX_LINE >> 20);
    for (size_t i = 0; i < LF_COUNT(problems); i++)
        if (problems[i])
            return lf_fail_io(error, path, "cannot keep a temporary copy of its lines (see TMPDIR): %s", problems[i]);
    return t->line.text.failed ? lf_fail_memory(error) : LF_OK;
}

lf_status lf_transcript_close(lf_transcript *t, lf_status status, lf_error *error)
{
    const lf_status input = check_input(t, error);
    lf_line_store_clear(&t->jobs);
    lf_line_store_clear(&t->passed);
    lf_line_store_clear(&t->rest);
    lf_source_close(t->source);
    lf_text_free(&t->line.text);
    free(t);
    return input != LF_OK ? input : status;
}
