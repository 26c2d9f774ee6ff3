/*
 * A file as the programs in it printed it: without the labels of labels.h, and one job at a time, however their lines
 * were mixed. Lines keep their numbers in the file.
 *
 *     LF_TRY(lf_transcript_open(file, &transcript, error));
 *     for (lf_source *job; status == LF_OK && (job = lf_transcript_next_job(transcript));)
 *         status = read(job);
 *     return lf_transcript_close(transcript, status, error);
 *
 * The file streams up to the first line that names a job. The rest must be set aside before it can be sorted.
 */
#ifndef SUPPORT_TRANSCRIPT_H
#define SUPPORT_TRANSCRIPT_H

#include "support/source.h"

typedef struct lf_transcript lf_transcript;

/* `file` stays the caller's. */
lf_status lf_transcript_open(lf_source *file, lf_transcript **transcript, lf_error *error);
/* Returns `status`, unless the input failed: a reader that was starved has only the symptom to report. */
lf_status lf_transcript_close(lf_transcript *transcript, lf_status status, lf_error *error);

/* Each of these gives a source that lasts until the next call of either, or NULL if there is none. */

/* The first has the lines of no job, and may be empty. */
lf_source *lf_transcript_next_job(lf_transcript *transcript);
/* The lines that were given to lf_source_pass_over since the last call. */
lf_source *lf_transcript_rest(lf_transcript *transcript);

#endif
