/* The output of the CUDA samples deviceQuery and deviceQueryDrv. */
#include <math.h>
#include <string.h>

#include "readers/dumps/dump.h"
#include "support/error.h"
#include "support/number.h"

static bool recognise(const char *head)
{
    return strstr(head, "CUDA Capability Major") || strstr(head, "CUDA Device Query");
}

/* Edited posts group digits, as in "25,165,824 bytes". The tool itself never prints a decimal comma. */
static bool scan_figure(char *value, double *figure, const char **unit)
{
    char *out = value;
    for (const char *in = value; *in; in++)
        if (*in != ',' || strspn(in + 1, "0123456789") != 3)
            *out++ = *in;
    *out = '\0';
    *unit = lf_scan_real(lf_skip_spaces(value), figure);
    return *unit && **unit != ',' && *figure < 1e15;
}

static const char *unquoted(lf_arena *arena, const char *name)
{
    /* Forums turn the quotes into curly ones, which are not ASCII. */
    while (*name && !lf_is_alnum(*name))
        name++;
    size_t length = strlen(name);
    while (length > 0 && !lf_is_alnum(name[length - 1]) && name[length - 1] != ')')
        length--;
    return lf_arena_substring(arena, name, length);
}

static int64_t *figure_for(lf_dumped_gpu *gpu, const char *label)
{
    const struct {
        const char *label;
        int64_t *figure;
    } figures[] = {
        {"Total amount of global memory", &gpu->memory},
        {"Memory Bus Width", &gpu->memory_bus_bits},
        {"L2 Cache Size", &gpu->l2_cache},
        {"Total amount of shared memory per block", &gpu->smem_per_block},
        {"Total shared memory per multiprocessor", &gpu->smem_per_sm},
        {"Total number of registers available per block", &gpu->registers_per_block},
        {"Warp size", &gpu->warp_size},
        {"Maximum number of threads per multiprocessor", &gpu->warps_per_sm},
        {"Number of multiprocessors", &gpu->sm_count},
        {"GPU Max Clock rate", &gpu->clock_mhz},
        {"GPU Clock rate", &gpu->clock_mhz},
        {"GPU Clock Speed", &gpu->clock_mhz},
    };
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        if (strcmp(label, figures[i].label) == 0)
            return figures[i].figure;
    return NULL;
}

/* Says whether the line, if it is one that we use, made sense. */
static bool read_property(lf_dump *dump, lf_dumped_gpu *gpu, const char *label, char *value)
{
    double figure;
    const char *unit;
    if (lf_after_prefix(label, "CUDA Capability Major/Minor")) {
        gpu->arch = lf_arena_substring(dump->arena, value, strspn(value, "0123456789."));
        return strchr(gpu->arch, '.');
    }
    if (label[0] == '(' && strstr(label, ") Multiprocessors"))
        return lf_scan_digits(lf_skip_spaces(label + 1), &gpu->sm_count);
    if (lf_after_prefix(label, "Multiprocessors x"))
        return lf_scan_digits(value, &gpu->sm_count);
    if (lf_after_prefix(label, "Integrated"))
        gpu->integrated = lf_after_prefix(value, "Yes");
    if (strcmp(label, "Memory Clock rate") == 0)
        return scan_figure(value, &gpu->memory_clock_mhz, &unit);

    int64_t *target = figure_for(gpu, label);
    if (!target)
        return true;
    if (!scan_figure(value, &figure, &unit))
        return false;
    if (lf_after_prefix(lf_skip_spaces(unit), "GHz"))
        figure *= 1000;
    if (lf_after_prefix(lf_skip_spaces(unit), "MB"))
        figure = fmin(figure, 1e9) * (1 << 20);
    *target = llround(target == &gpu->warps_per_sm ? figure / 32 : figure);
    return true;
}

static lf_status read_dump(lf_source *source, lf_dump *dump, lf_error *error)
{
    lf_dumped_gpu *gpu = NULL;
    for (char *line; (line = lf_dump_line(dump, source));) {
        const int64_t number = lf_source_line_number(source);
        char *value;
        const char *label = lf_dump_split_line(line, &value);
        if (!value)
            continue;
        int64_t id;
        const char *after_id = lf_after_prefix(label, "Device ");
        if (after_id && (after_id = lf_scan_digits(after_id, &id)) && !*after_id) {
            LF_TRY(lf_dump_add_gpu(dump, number, &gpu, error));
            gpu->id = id;
            gpu->name = unquoted(dump->arena, value);
        } else if (gpu && !read_property(dump, gpu, label, value)) {
            return lf_fail_at(error, dump->path, number, "cannot read the figure in '%s: %s'", label, value);
        } else if (gpu && lf_source_line_unfinished(source) && figure_for(gpu, label)) {
            *figure_for(gpu, label) = LF_UNKNOWN; /* its last digits may be missing */
        }
    }
    return LF_OK;
}

const lf_dump_format lf_devicequery_format = {"deviceQuery", recognise, read_dump};
