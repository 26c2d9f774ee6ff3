/* What the reader and the writer of launch tables share. */
#ifndef READERS_LAUNCH_TABLE_COLUMNS_H
#define READERS_LAUNCH_TABLE_COLUMNS_H

#include "model/trait_notation.h"
#include "readers/launch_table.h"

/* A row with a member for each column. */
typedef struct lf_flat_row {
    lf_table_row row;
    lf_kernel kernel;
    lf_launch launch;
    lf_traits traits;
    int64_t work_items, opt_in;
} lf_flat_row;

enum {
    LF_TABLE_FORMAT = 1,
    LF_FLAT_COLUMNS = 26,
    LF_KNOWN_COLUMNS = LF_FLAT_COLUMNS + LF_TRAIT_COUNT
};

/* Those that are no traits. */
extern const lf_field lf_flat_columns[LF_FLAT_COLUMNS + 1];
/* The flat columns and then the traits. */
const char *lf_known_column(size_t index);

#endif
