#include "readers/profiles/companion.h"

#include <string.h>

#include "readers/dumps/dump.h"
#include "support/csv.h"
#include "support/error.h"
#include "support/number.h"

/* How a profile's name ends, and what its companion has in place of that. */
static const struct {
    const char *ending, *replacement;
} NAMES[] = {
    {"kernel_trace.csv", "agent_info.csv"},
    {"counter_collection.csv", "agent_info.csv"},
    {"kernel_stats.csv", "agent_info.csv"},
    {"pmc_perf.csv", "sysinfo.csv"},
    {"timestamps.csv", "sysinfo.csv"},
    {"stats.csv", "sysinfo.txt"},
    {".csv", ".sysinfo.txt"},
};

static const char *find_companion(lf_arena *arena, const lf_source *archive, const char *path)
{
    if (!lf_source_exists(archive, path))
        return NULL;
    static const char *const PACKED[] = {".gz", ".xz", ".zst", ".bz2", ".zip"};
    for (size_t i = 0; i < LF_COUNT(PACKED); i++)
        if (lf_ends_with(path, PACKED[i]))
            path = lf_arena_substring(arena, path, strlen(path) - strlen(PACKED[i]));
    for (size_t i = 0; i < LF_COUNT(NAMES); i++) {
        if (!lf_ends_with(path, NAMES[i].ending))
            continue;
        const int stem = (int)(strlen(path) - strlen(NAMES[i].ending));
        const char *companion = lf_arena_printf(arena, "%.*s%s", stem, path, NAMES[i].replacement);
        if (lf_source_exists(archive, companion))
            return companion;
    }
    return NULL;
}

lf_list lf_without_companions(lf_arena *arena, const lf_source *archive, const char *const *paths, size_t count)
{
    lf_map companions = {0};
    lf_list profiles = {0};
    for (size_t i = 0; i < count; i++) {
        const char *companion = find_companion(arena, archive, paths[i]);
        if (companion)
            lf_map_put(arena, &companions, companion, strlen(companion), companion);
    }
    for (size_t i = 0; i < count; i++)
        if (!lf_map_get(&companions, paths[i], strlen(paths[i])))
            lf_list_push(arena, &profiles, paths[i]);
    return profiles;
}

/* omniperf 1.x and rocprofiler-compute have different titles. */
static const char *either(const lf_csv_row *header, const lf_csv_row *row, const char *early, const char *late)
{
    return lf_csv_cell(row, lf_or(lf_csv_column(header, late), lf_csv_column(header, early)));
}

static lf_status read_system(lf_source *source, lf_dump *dump, lf_csv_row *header, lf_csv_row *row, lf_error *error)
{
    const char *line = lf_source_line(source);
    const char delimiter = lf_csv_delimiter(line ? line : "");
    LF_TRY(lf_csv_split(source, line ? line : "", delimiter, false, header, error));
    while ((line = lf_source_line(source)) && !*lf_skip_spaces(line))
        continue;
    LF_TRY(lf_csv_split(source, line ? line : "", delimiter, true, row, error));
    lf_dumped_gpu *gpu;
    LF_TRY(lf_dump_add_gpu(dump, lf_source_line_number(source), &gpu, error));
    const char *model = either(header, row, "name", "gpu_model"); /* "MI300X_A1" ends in its stepping */
    gpu->name = *model ? lf_arena_substring(dump->arena, model, strcspn(model, "_")) : NULL;
    gpu->arch = lf_arena_string(dump->arena, either(header, row, "gpu_soc", "gpu_arch"));
    if (!*gpu->arch || !lf_parse_count(either(header, row, "numCU", "cu_per_gpu"), &gpu->sm_count))
        return lf_fail_at(error, lf_source_name(source), gpu->line, "the architecture or the CU count is missing");
    return LF_OK;
}

static lf_status read_gpus(const lf_source *archive, const char *path, lf_dump *dump, lf_error *error)
{
    lf_source *source;
    lf_csv_row header = {0}, row = {0};
    LF_TRY(lf_source_open_in(archive, path, &source, error));
    const lf_status status = lf_ends_with(path, "sysinfo.csv") ? read_system(source, dump, &header, &row, error)
                                                               : lf_dump_read(dump->arena, source, dump, error);
    lf_csv_row_free(&header);
    lf_csv_row_free(&row);
    lf_source_close(source);
    return status;
}

static bool all_alike(const lf_list *gpus)
{
    const lf_dumped_gpu *const *gpu = LF_ITEMS(lf_dumped_gpu, *gpus);
    for (size_t i = 1; i < gpus->count; i++)
        if (gpu[i]->sm_count != gpu[0]->sm_count || !gpu[i]->arch || !lf_same_text(gpu[i]->arch, gpu[0]->arch))
            return false;
    return true;
}

void lf_read_companion(const lf_source *archive, lf_profile *profile)
{
    lf_error error;
    const char *path = find_companion(profile->arena, archive, profile->path);
    lf_dump dump = {.arena = profile->arena, .path = path};
    if (!path)
        return;
    profile->companion = path;
    if (read_gpus(archive, path, &dump, &error) != LF_OK) {
        lf_profile_note(profile, "%s is left out: %s", path, error.message);
        return;
    }
    /* rocprof has numbered the GPUs both with and without the CPUs, so only agent_info's numbers can be trusted. */
    const bool alike = all_alike(&dump.gpus);
    if (!alike && !lf_ends_with(path, "agent_info.csv")) {
        lf_profile_note(profile, "%s lists GPUs of several kinds, and does not say which was used", path);
        return;
    }
    const char *slash = strrchr(path, '/');
    const char *source = lf_arena_printf(profile->arena, "from %s", slash ? slash + 1 : path);
    for (size_t i = 0; i < dump.gpus.count; i++) {
        const lf_dumped_gpu *gpu = dump.gpus.items[i];
        const lf_device_hint hint = {sizeof hint, gpu->name, gpu->arch, gpu->sm_count, source};
        lf_profile_add_device(profile, alike ? LF_UNKNOWN : gpu->id, &hint);
    }
}
