/* The output of rocminfo, which lists CPUs and GPUs alike as agents. */
#include <string.h>

#include "readers/dumps/dump.h"
#include "support/error.h"
#include "support/number.h"

static bool recognise(const char *head)
{
    return strstr(head, "HSA Agents") || (strstr(head, "Marketing Name:") && strstr(head, "Device Type:"));
}

typedef struct agent {
    lf_dumped_gpu *gpu; /* NULL outside a GPU's section */
    int64_t id;
    int64_t *pool_size; /* where the size of the present pool goes, or NULL */
} agent;

/* Numbers look like 64(0x40), and sizes like 4096(0x1000) KB. Some may be blank. */
static bool read_figure(agent *a, const char *label, const char *value)
{
    lf_dumped_gpu *gpu = a->gpu;
    const struct {
        const char *label;
        int64_t *figure;
        int64_t scale;
    } figures[] = {
        {"Compute Unit", &gpu->sm_count, 1},
        {"Max Clock Freq. (MHz)", &gpu->clock_mhz, 1},
        {"L2", &gpu->l2_cache, 1024},
        {"L3", &gpu->l3_cache, 1024},
        {"Wavefront Size", &gpu->warp_size, 1},
        {"Max Waves Per CU", &gpu->warps_per_sm, 1},
        {a->pool_size ? "Size" : "", a->pool_size, 1024},
    };
    for (size_t i = 0; *label && *value && i < LF_COUNT(figures); i++) {
        if (strcmp(label, figures[i].label) != 0)
            continue;
        int64_t figure;
        if (!lf_scan_digits(value, &figure))
            return false;
        *figures[i].figure = lf_saturating_multiply(figure, figures[i].scale);
    }
    return true;
}

static lf_status read_line(lf_dump *dump, agent *a, char *line, int64_t number, lf_error *error)
{
    char *value;
    const char *label = lf_dump_split_line(line, &value);
    const char *id = lf_after_prefix(label, "Agent ");
    if (!value) {
        if (id && lf_scan_digits(id, &a->id))
            *a = (agent){.id = a->id};
        return LF_OK;
    }
    /* The ISA block has a Name too, which starts with "amdgcn". */
    if (strcmp(label, "Name") == 0 && lf_after_prefix(value, "gfx")) {
        LF_TRY(lf_dump_add_gpu(dump, number, &a->gpu, error));
        a->gpu->id = a->id;
        a->gpu->arch = lf_arena_string(dump->arena, value);
    } else if (!a->gpu) {
        return LF_OK;
    } else if (strcmp(label, "Marketing Name") == 0) {
        a->gpu->name = *value ? lf_arena_string(dump->arena, value) : NULL;
    } else if (strcmp(label, "Segment") == 0) {
        const bool first_global = lf_after_prefix(value, "GLOBAL") && !lf_known(a->gpu->memory);
        a->pool_size = lf_after_prefix(value, "GROUP") ? &a->gpu->smem_per_block
                       : first_global                  ? &a->gpu->memory
                                                       : NULL;
    } else if (!read_figure(a, label, value)) {
        return lf_fail_at(error, dump->path, number, "cannot read the figure in '%s: %s'", label, value);
    }
    return LF_OK;
}

static lf_status read_dump(lf_source *source, lf_dump *dump, lf_error *error)
{
    agent current = {.id = LF_UNKNOWN};
    for (char *line; (line = lf_dump_line(dump, source));) {
        /* A whole figure is followed by its hexadecimal form or by padding. */
        const bool cut = lf_source_line_unfinished(source) && *line && lf_is_digit(line[strlen(line) - 1]);
        if (!cut)
            LF_TRY(read_line(dump, &current, line, lf_source_line_number(source), error));
    }
    return LF_OK;
}

const lf_dump_format lf_rocminfo_format = {"rocminfo", recognise, read_dump};
