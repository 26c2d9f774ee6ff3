#include "readers/dumps/dump.h"

#include <string.h>

#include "support/error.h"
#include "support/transcript.h"

static const lf_dump_format *const FORMATS[] = {&lf_agent_info_format, &lf_rocminfo_format, &lf_devicequery_format};

static const lf_dump_format *format_of(const char *text)
{
    for (size_t i = 0; i < LF_COUNT(FORMATS); i++)
        if (FORMATS[i]->recognise(text))
            return FORMATS[i];
    return NULL;
}

static bool shows_dump(void *format, const char *head, size_t length)
{
    (void)length;
    return (*(const lf_dump_format **)format = format_of(head));
}

bool lf_dump_recognise(lf_source *source)
{
    size_t length;
    return format_of(lf_source_head(source, &length)) || length > LF_SOURCE_HEAD_SIZE - 8;
}

char *lf_dump_line(lf_dump *dump, lf_source *source)
{
    char *line = lf_source_line(source);
    const lf_dump_format *format = line ? format_of(line) : NULL;
    if (format && format->tool != dump->tool)
        dump->unread_tool = format->tool;
    return line;
}

static lf_status read_job(lf_source *job, lf_dump *dump, lf_error *error)
{
    const lf_dump_format *format = NULL;
    if (!lf_source_find(job, shows_dump, (void *)&format))
        return LF_OK;
    if (dump->gpus.count > 0 && format->tool != dump->tool) {
        dump->unread_tool = format->tool;
        return LF_OK;
    }
    dump->tool = format->tool;
    return format->read(job, dump, error);
}

lf_status lf_dump_read(lf_arena *arena, lf_source *source, lf_dump *dump, lf_error *error)
{
    const char *path = lf_arena_string(arena, lf_source_name(source));
    *dump = (lf_dump){.arena = arena, .path = path};
    lf_transcript *transcript;
    LF_TRY(lf_transcript_open(source, &transcript, error));
    lf_status status = LF_OK;
    for (lf_source *job; status == LF_OK && (job = lf_transcript_next_job(transcript));)
        status = read_job(job, dump, error);
    LF_TRY(lf_transcript_close(transcript, status, error));
    if (!dump->tool)
        return lf_fail_at(
            error, path, LF_UNKNOWN,
            "found no GPU: expected the output of deviceQuery or rocminfo, or rocprofv3's agent_info.csv");
    if (lf_source_cut_off(source))
        return lf_fail_at(error, path, lf_source_line_number(source), "the file is cut off");
    if (dump->gpus.count == 0)
        return lf_fail_at(error, path, LF_UNKNOWN, "this %s output lists no GPU%s", dump->tool,
                          dump->unread_tool
                              ? lf_arena_printf(arena, "; give the file's %s output on its own", dump->unread_tool)
                              : "");
    return LF_OK;
}

lf_status lf_dump_add_gpu(lf_dump *dump, int64_t line, lf_dumped_gpu **gpu, lf_error *error)
{
    if (dump->gpus.count == LF_MAX_DUMPED_GPUS)
        return lf_fail_at(error, dump->path, line, "more than %d GPUs", LF_MAX_DUMPED_GPUS);
    const lf_dumped_gpu unknown = {
        .line = line,
        .id = LF_UNKNOWN,
        .sm_count = LF_UNKNOWN,
        .clock_mhz = LF_UNKNOWN,
        .memory = LF_UNKNOWN,
        .l2_cache = LF_UNKNOWN,
        .l3_cache = LF_UNKNOWN,
        .memory_clock_mhz = LF_UNKNOWN,
        .memory_bus_bits = LF_UNKNOWN,
        .warp_size = LF_UNKNOWN,
        .warps_per_sm = LF_UNKNOWN,
        .smem_per_sm = LF_UNKNOWN,
        .smem_per_block = LF_UNKNOWN,
        .registers_per_block = LF_UNKNOWN,
    };
    *gpu = lf_list_add(dump->arena, &dump->gpus, &unknown, sizeof unknown);
    return *gpu ? LF_OK : lf_fail_memory(error);
}

char *lf_dump_split_line(char *line, char **value)
{
    /* A quoted forum post has these before each line. */
    line += strspn(line, " \t>|");
    char *colon = strchr(line, ':');
    *value = colon ? lf_trim(colon + 1) : NULL;
    if (colon)
        *colon = '\0';
    return lf_trim(line);
}
