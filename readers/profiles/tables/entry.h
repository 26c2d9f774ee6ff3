/*
 * The text that a file gives for one launch, by meaning, and its conversion to a row of the profile. A format lists
 * its titles in an lf_dialect; whether they head columns or label values makes no difference here.
 */
#ifndef READERS_PROFILES_TABLES_ENTRY_H
#define READERS_PROFILES_TABLES_ENTRY_H

#include "readers/profiles/profile.h"
#include "readers/profiles/tables/quantity.h"

enum {
    LF_UNIT_SIZE = 24
};

/* Each shape is followed by its three axes, which take precedence. */
/* clang-format off */
typedef enum lf_meaning {
    LF_F_NAME, LF_F_KIND, LF_F_ID, LF_F_PROCESS, LF_F_METRIC, LF_F_UNIT, LF_F_VALUE, 
    LF_F_DEVICE, /* a name, which may end in its number: "Tesla K40c (0)" */
    LF_F_ARCH,
    LF_F_DEVICE_ID, LF_F_CC_MAJOR, LF_F_CC_MINOR, LF_F_SM_COUNT, LF_F_CALLS, LF_F_STREAM,
    LF_F_REGS, LF_F_AGPRS, LF_F_SGPRS, LF_F_WAVE_SIZE, LF_F_BARRIERS,
    LF_F_GRID, LF_F_GRID_X, LF_F_GRID_Y, LF_F_GRID_Z,
    LF_F_BLOCK, LF_F_BLOCK_X, LF_F_BLOCK_Y, LF_F_BLOCK_Z,
    LF_F_CLUSTER, LF_F_CLUSTER_X, LF_F_CLUSTER_Y, LF_F_CLUSTER_Z,
    LF_F_TOTAL_TIME, LF_F_MEAN_TIME, LF_F_MEDIAN_TIME, LF_F_MIN_TIME, LF_F_MAX_TIME, LF_F_START, LF_F_END,
    LF_F_CALL_TIME, /* the host's, for one launch */
    LF_F_CALL_START,
    LF_F_SEEN_TO_END, /* by the host */
    LF_F_STATIC_SMEM, LF_F_DYNAMIC_SMEM, LF_F_COMBINED_SMEM, LF_F_CARVEOUT,
    LF_F_STATED_OCCUPANCY, LF_F_ACHIEVED_OCCUPANCY,
    LF_F_DRAM_BUSY, LF_F_MEMORY_BUSY, LF_F_COMPUTE_BUSY, LF_F_KIB_READ, LF_F_KIB_WRITTEN, /* as lf_counter has them */
    LF_MEANING_COUNT
} lf_meaning;
/* clang-format on */

/* A set of fields, as in LF_HAS(NAME) | LF_HAS(CALLS). */
#define LF_HAS(field) (UINT64_C(1) << LF_F_##field)

typedef struct lf_title {
    const char *text; /* starts with a letter or #; case and punctuation do not matter */
    lf_meaning field;
} lf_title;

typedef struct lf_dialect {
    const lf_title *titles; /* ended by a zeroed one. Of two for one field, the first is preferred. */
    const char *clues[5];   /* a header that is wanted holds one of these */
    uint64_t needs[4];      /* and all the fields of one of these */
    int kilo;               /* bytes in a KB */
    const char *time_unit;  /* of times that state none, or NULL */
    bool grid_in_threads;
    bool improvised; /* people write it, so no tool's habits settle what a title or a number means */
    bool multiline;  /* a quoted cell may hold line breaks */
} lf_dialect;

typedef struct lf_cell {
    const lf_title *title; /* NULL if the cell is blank */
    lf_text text;
    char unit[LF_UNIT_SIZE];
} lf_cell;

/* A failure is remembered in `status`, and ends the input. */
typedef struct lf_entry {
    const lf_dialect *dialect;
    lf_source *source;
    lf_profile *profile;
    lf_error *error;
    lf_status status;
    char decimal_mark;
    bool mark_assumed; /* nothing in the file shows it */
    int64_t line;
    lf_cell cells[LF_MEANING_COUNT];
    bool spoilt;          /* a cell could not be read, and the row has been counted as skipped */
    lf_counters counters; /* of its latest row */
    lf_map device_ids;    /* for devices that the file names without a number */
} lf_entry;

lf_dimension lf_meaning_dimension(lf_meaning field);
/* The title that `text` is, or NULL. A unit at its end, as in "time (ms)" or "time_ms", is moved to `unit`. */
const lf_title *lf_find_title(const lf_dialect *dialect, const char *text, size_t length, char unit[LF_UNIT_SIZE]);

/*
 * The first line of `head` that passes the test; or NULL. Only lines that hold `clue` are tried, since every format
 * looks at the head of every file.
 */
typedef bool lf_line_test(void *context, const char *line);
const char *lf_find_line(const char *head, const char *clue, lf_line_test *test, void *context);

lf_entry lf_entry_open(const lf_dialect *dialect, lf_source *source, lf_profile *profile, lf_error *error);
/* The next line. NULL at the end or on failure. */
char *lf_entry_line(lf_entry *entry);
/* Frees what the entry holds, and returns its status. */
lf_status lf_entry_finish(lf_entry *entry);

/* Starts an entry at the latest line. */
void lf_entry_clear(lf_entry *entry);
/* Ignores a NULL title, placeholders such as "-" and "n/a", and a field that is already given by as good a title. */
void lf_entry_set(lf_entry *entry, const lf_title *title, const char *text, const char *unit);
/* "" if blank. */
const char *lf_entry_cell(const lf_entry *entry, lf_meaning field);
/* Whether the cell is filled, and under this title of the dialect. */
bool lf_entry_titled(const lf_entry *entry, lf_meaning field, const char *title);
void lf_entry_shorten(lf_entry *entry, lf_meaning field, size_t length);
/* Counts the entry as skipped, once. */
LF_PRINTF(2) void lf_entry_spoil(lf_entry *entry, const char *format, ...);

/* Fails the file, for a cell that could be read in two ways. */
LF_PRINTF(2) void lf_entry_refuse(lf_entry *entry, const char *format, ...);

/* For a last line that has no ending, and whose last cell is in use. */
void lf_entry_doubt_ending(lf_entry *entry);

/* A count, or a time in nanoseconds. Unknown if blank, or if unreadable, which spoils the entry. */
int64_t lf_entry_integer(lf_entry *entry, lf_meaning field);
/* In nanoseconds, bytes or wholes. False if blank, or if unreadable, which spoils the entry. */
bool lf_entry_quantity(lf_entry *entry, lf_meaning field, lf_quantity *quantity);

/* Adds a cell's text as a reading of the counter that `field` is, if it is one. What cannot be read is left out. */
void lf_entry_count(const lf_entry *entry, lf_meaning field, const char *text, int64_t duration_ns,
                    lf_counters *counters);

/* False if the entry is spoilt. Tells the profile of any device that it names. The name lasts as the entry does. */
bool lf_entry_to_row(lf_entry *entry, lf_profile_row *row);
/* Returns the group that the row joined, or NULL. */
lf_profile_group *lf_entry_add(lf_entry *entry, const lf_profile_row *row);

#endif
