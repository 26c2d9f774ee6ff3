/*
 * Where every reader gets its input: a stream (see stream.h) with a name, taken by lines or by chunks.
 * A failure ends the input early and is remembered, so a reader loops to the end and then asks lf_source_status.
 */
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/arena.h"

enum {
    LF_SOURCE_HEAD_SIZE = 1 << 20, /* how much of a file can be looked at before it is read */
    LF_SOURCE_MAX_LINE = 16 << 20
};

typedef struct lf_source lf_source;

/*
 * "-" is standard input. An archive of one file is that file, and one of several is refused. A command opens its user's
 * files through buffers.h.
 */
lf_status lf_source_open(const char *path, lf_source **source, lf_error *error);
/* `data` must outlive the source. `name` appears in messages. */
lf_status lf_source_open_memory(const char *name, const void *data, size_t size, lf_source **source, lf_error *error);
void lf_source_close(lf_source *source);

/*
 * For callers that take a folder: an archive of several files opens too, with members and no content of its own.
 * `path` is one of the members of `archive`, which must outlive the source, or else a real path if that is NULL.
 */
lf_status lf_source_open_in(const lf_source *archive, const char *path, lf_source **source, lf_error *error);
/* Their paths, as ARCHIVE/MEMBER; none unless it is an archive of several. */
lf_list lf_source_members(const lf_source *source);
/* The archive that it was opened in, or NULL. */
const lf_source *lf_source_archive(const lf_source *source);
/* Whether lf_source_open_in would find a file. */
bool lf_source_exists(const lf_source *archive, const char *path);

/* The start of the input, followed by a NUL, without consuming it. For use before anything is read. */
const char *lf_source_head(lf_source *source, size_t *length);

/*
 * The next line without its LF, CRLF or CR, or NULL at the end. It may be changed, and lasts until the next call.
 * NULs and no-break spaces, which web pages leave behind, become spaces, and terminal colour codes are removed.
 */
char *lf_source_line(lf_source *source);
/* The next run of bytes, untouched, or NULL at the end. */
const char *lf_source_chunk(lf_source *source, size_t *length);
/* Drops lines until the text ahead passes the test, which is shown most of a head at a time. False at the end. */
bool lf_source_find(lf_source *source, bool (*test)(void *context, const char *head, size_t length), void *context);
/* Appends all that is left, and refuses more than `limit` bytes. */
lf_status lf_source_read_all(lf_source *source, size_t limit, lf_text *text, lf_error *error);
/* Opens, reads and closes a file of at most `limit` bytes. A NUL follows the data, and `size` may be NULL. */
lf_status lf_read_whole(lf_arena *arena, const char *path, size_t limit, const char **data, size_t *size,
                        lf_error *error);

lf_status lf_source_status(const lf_source *source, lf_error *error);
const char *lf_source_name(const lf_source *source);
/* The path of an uncompressed regular file, for libraries that open it themselves; otherwise NULL. */
const char *lf_source_plain_path(const lf_source *source);
/* Its device and inode, if it is a file on disk. */
bool lf_source_identity(const lf_source *source, uint64_t identity[2]);
int64_t lf_source_line_number(const lf_source *source);
/* The latest line met the end of the input and no line ending. */
bool lf_source_line_unfinished(const lf_source *source);
/* It stopped short inside gzip data or a character. */
bool lf_source_cut_off(const lf_source *source);

/* Lines that stand in for those of a file, as transcript.h makes them. */
typedef struct lf_line_supplier {
    /* Appends the next line, with its LF if it has one. */
    bool (*next)(struct lf_line_supplier *supplier, lf_text *text, int64_t *number);
    void (*take_back)(struct lf_line_supplier *supplier, const char *line, int64_t number);
} lf_line_supplier;

/* It has the name and the failures of `file`, which must outlive it. */
lf_status lf_source_open_lines(const lf_source *file, lf_line_supplier *supplier, lf_source **source, lf_error *error);
/* Forgets what such a source has been supplied with. */
void lf_source_restart(lf_source *source);
/* Leaves the latest line of such a source, as it was given, to the reader of another format. */
void lf_source_pass_over(lf_source *source);
/* Undoes the reading of the end of the latest chunk. False unless it is such a source. */
bool lf_source_give_back(lf_source *source, size_t length);

/* Calls `report` now and then with bytes read and the file's size, which may be LF_UNKNOWN. */
void lf_source_watch(lf_source *source, void (*report)(void *context, int64_t done, int64_t total), void *context);

#endif
