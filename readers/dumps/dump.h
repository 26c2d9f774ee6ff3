/* What the vendors' tools print about the GPUs in a machine. */
#ifndef READERS_DUMPS_DUMP_H
#define READERS_DUMPS_DUMP_H

#include "launchfit/device.h"
#include "support/arena.h"
#include "support/source.h"

enum {
    LF_MAX_DUMPED_GPUS = 4096
};

/* Any part may be unknown. Figures "per SM" are per CU on AMD. */
typedef struct lf_dumped_gpu {
    int64_t line;
    int64_t id; /* the number that the tool, and its profiles, give it */
    const char *name, *arch;
    int64_t sm_count, clock_mhz, memory, l2_cache, l3_cache;
    double memory_clock_mhz;
    int64_t memory_bus_bits;
    bool integrated;
    int64_t warp_size, warps_per_sm, smem_per_sm, smem_per_block, registers_per_block;
} lf_dumped_gpu;

typedef struct lf_dump {
    lf_arena *arena;
    const char *path;
    const char *tool;
    const char *unread_tool; /* another whose output is in the file; or NULL */
    lf_list gpus;            /* of lf_dumped_gpu */
} lf_dump;

typedef struct lf_dump_format {
    const char *tool;
    bool (*recognise)(const char *head);
    lf_status (*read)(lf_source *source, lf_dump *dump, lf_error *error);
} lf_dump_format;

extern const lf_dump_format lf_devicequery_format, lf_rocminfo_format, lf_agent_info_format;

/* Whether it shows a dump, or is so long that one may come later. */
bool lf_dump_recognise(lf_source *source);
/* Reads at least one GPU, or fails. */
lf_status lf_dump_read(lf_arena *arena, lf_source *source, lf_dump *dump, lf_error *error);

/* For the formats: the next line, or NULL. */
char *lf_dump_line(lf_dump *dump, lf_source *source);
/* Appends a GPU of which only the line is known. */
lf_status lf_dump_add_gpu(lf_dump *dump, int64_t line, lf_dumped_gpu **gpu, lf_error *error);
/* Splits "label: value" at the colon, trimming both. The value is NULL if there is no colon. */
char *lf_dump_split_line(char *line, char **value);

/* Appends each distinct GPU of a dump as a device that `arena` owns. */
lf_status lf_dump_import(lf_arena *arena, const lf_catalog *catalog, lf_source *source, lf_list *devices,
                         lf_error *error);

#endif
