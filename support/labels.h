/* What CI systems, containers, schedulers, MPI and web pages put before each line of a program's output. */
#ifndef SUPPORT_LABELS_H
#define SUPPORT_LABELS_H

#include "support/basics.h"

enum {
    LF_JOB_NAME_SIZE = 400
};

/* One way to divide a line. */
typedef struct lf_label_span {
    size_t length;     /* of the labels in the line */
    size_t job_length; /* of `job`; 0 if they name none */
} lf_label_span;

typedef struct lf_labels {
    char job[LF_JOB_NAME_SIZE]; /* the rank, container or build step, without a NUL */
    lf_label_span all;
    lf_label_span sure; /* up to the first that a line's own text could resemble, such as "conv_1 | " */
    bool like_a_row;    /* that one may be the first cell of a table's row */
    bool continues;     /* the line is the rest of the one before */
    bool heads_indent;  /* the job also has the indented lines that follow */
} lf_labels;

void lf_read_labels(const char *line, lf_labels *labels);

#endif
