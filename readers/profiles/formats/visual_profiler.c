/* The summary that the Visual Profiler and Nsight Eclipse export from their GPU Details view. */
#include "readers/profiles/tables/profile_table.h"

/* clang-format off */
static const lf_title TITLES[] = {
    {"Name", LF_F_NAME}, {"Invocations", LF_F_CALLS}, {"Avg. Duration", LF_F_MEAN_TIME},
    {"Registers/Thread", LF_F_REGS}, {"Regs", LF_F_REGS},
    {"Static Shared Memory", LF_F_STATIC_SMEM}, {"Static SMem", LF_F_STATIC_SMEM},
    {"Avg. Dynamic Shared Memory", LF_F_DYNAMIC_SMEM}, {"Avg. Dynamic SMem", LF_F_DYNAMIC_SMEM},
    {"Achieved Occupancy", LF_F_ACHIEVED_OCCUPANCY},
    {0},
};
/* clang-format on */

static const lf_dialect DIALECT = {
    .titles = TITLES,
    .clues = {"Invocations"},
    .needs = {LF_HAS(NAME) | LF_HAS(CALLS) | LF_HAS(MEAN_TIME)},
    .kilo = 1024,
};

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_profile_table_recognise(&DIALECT, head) ? LF_CERTAIN : LF_UNLIKE;
}

static lf_status read_summary(lf_source *source, lf_profile *profile, lf_error *error)
{
    lf_profile_table table;
    lf_profile_table_open(&table, &DIALECT, source, profile, error);
    while (lf_profile_table_next_row(&table)) {
        const char *name = lf_entry_cell(&table.entry, LF_F_NAME);
        if (!lf_after_prefix(name, "Memcpy ") && !lf_after_prefix(name, "Memset "))
            lf_profile_table_add(&table);
        else
            lf_profile_table_add_copy(&table);
    }
    return lf_profile_table_close(&table);
}

const lf_profile_format lf_visual_profiler_format = {"visual-profiler", recognise, read_summary,
                                                     .vendor = LF_VENDOR_NVIDIA};
