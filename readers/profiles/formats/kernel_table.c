/* A table of kernels from a report or a script, in Markdown or CSV, with the titles that people commonly choose. */
#include <string.h>

#include "readers/profiles/tables/profile_table.h"

/* clang-format off */
static const lf_title TITLES[] = {
    {"kernel_name", LF_F_NAME}, {"kernel", LF_F_NAME}, {"name", LF_F_NAME},
    {"kernel_count", LF_F_CALLS}, {"calls", LF_F_CALLS}, {"count", LF_F_CALLS}, {"launches", LF_F_CALLS},
    {"instances", LF_F_CALLS}, {"invocations", LF_F_CALLS}, {"num calls", LF_F_CALLS},
    {"# of calls", LF_F_CALLS}, {"ncalls", LF_F_CALLS}, {"call count", LF_F_CALLS},
    {"total time", LF_F_TOTAL_TIME}, {"total duration", LF_F_TOTAL_TIME}, {"kernel_duration", LF_F_TOTAL_TIME},
    {"duration", LF_F_TOTAL_TIME}, {"time", LF_F_TOTAL_TIME}, {"total", LF_F_TOTAL_TIME},
    {"self cuda time", LF_F_TOTAL_TIME}, {"cuda time", LF_F_TOTAL_TIME},
    {"gpu time", LF_F_TOTAL_TIME}, {"kernel time", LF_F_TOTAL_TIME}, {"elapsed", LF_F_TOTAL_TIME},
    {"avg time", LF_F_MEAN_TIME}, {"avg duration", LF_F_MEAN_TIME}, {"mean time", LF_F_MEAN_TIME},
    {"avg", LF_F_MEAN_TIME}, {"mean", LF_F_MEAN_TIME}, {"average", LF_F_MEAN_TIME},
    {"average time", LF_F_MEAN_TIME}, {"mean duration", LF_F_MEAN_TIME}, {"time per call", LF_F_MEAN_TIME},
    {"grid", LF_F_GRID}, {"grid size", LF_F_GRID}, {"block", LF_F_BLOCK}, {"block size", LF_F_BLOCK},
    {"grid dim", LF_F_GRID}, {"blocks", LF_F_GRID}, {"block dim", LF_F_BLOCK}, {"threads per block", LF_F_BLOCK},
    {"threads/block", LF_F_BLOCK}, {"registers/thread", LF_F_REGS}, {"regs/thread", LF_F_REGS},
    {"registers", LF_F_REGS}, {"regs", LF_F_REGS}, {"registers per thread", LF_F_REGS},
    {"regs per thread", LF_F_REGS}, {"num regs", LF_F_REGS}, {"vgprs", LF_F_REGS}, {"vgpr", LF_F_REGS},
    {"static smem", LF_F_STATIC_SMEM}, {"static shared memory", LF_F_STATIC_SMEM},
    {"dynamic smem", LF_F_DYNAMIC_SMEM}, {"dynamic shared memory", LF_F_DYNAMIC_SMEM},
    {"smem", LF_F_COMBINED_SMEM}, {"shared memory", LF_F_COMBINED_SMEM}, {"shared", LF_F_COMBINED_SMEM},
    {"shared mem", LF_F_COMBINED_SMEM}, {"shmem", LF_F_COMBINED_SMEM}, {"lds", LF_F_COMBINED_SMEM},
    {"static shared mem", LF_F_STATIC_SMEM}, {"dynamic shared mem", LF_F_DYNAMIC_SMEM}, {"dyn smem", LF_F_DYNAMIC_SMEM},
    {"kernel_achieved_occupancy", LF_F_ACHIEVED_OCCUPANCY}, {"achieved occupancy", LF_F_ACHIEVED_OCCUPANCY},
    {"theoretical occupancy", LF_F_STATED_OCCUPANCY}, {"device", LF_F_DEVICE}, {"gpu", LF_F_DEVICE},
    {0},
};
/* clang-format on */

static const lf_dialect DIALECT = {
    .titles = TITLES,
    .clues = {"kernel"},
    .needs = {LF_HAS(NAME) | LF_HAS(TOTAL_TIME), LF_HAS(NAME) | LF_HAS(MEAN_TIME), LF_HAS(NAME) | LF_HAS(CALLS),
              LF_HAS(NAME) | LF_HAS(BLOCK)},
    .kilo = 1024,
    .improvised = true,
};

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_profile_table_recognise(&DIALECT, head) ? LF_POSSIBLE : LF_UNLIKE;
}

/* `code` or **bold** */
static const char *without_markup(lf_entry *entry)
{
    const char *name = lf_entry_cell(entry, LF_F_NAME);
    const size_t marks = strspn(name, "`*"), length = strlen(name);
    if (marks == 0 || 2 * marks >= length || strspn(name + length - marks, "`*") != marks)
        return name;
    lf_entry_shorten(entry, LF_F_NAME, length - marks);
    return name + marks;
}

static lf_status read_table(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_profile_table table;
    lf_profile_table_open(&table, &DIALECT, source, profile, error);
    while (lf_profile_table_next_row(&table)) {
        lf_profile_row row;
        const char *name = without_markup(&table.entry);
        if (strcasecmp(name, "total") == 0 || lf_after_prefix(name, "[CUDA mem") || lf_after_prefix(name, "Memcpy ") ||
            lf_after_prefix(name, "Memset ")) {
            lf_profile_note(profile, "the row '%.40s' is no kernel, and is left out", name);
            if (strcasecmp(name, "total") != 0)
                lf_profile_table_add_copy(&table);
        } else if (lf_entry_to_row(&table.entry, &row)) {
            row.name = name;
            lf_entry_add(&table.entry, &row);
        }
    }
    return lf_profile_table_close(&table);
}

const lf_profile_format lf_kernel_table_format = {"kernel-table", recognise, read_table, .vendor = LF_UNKNOWN};
