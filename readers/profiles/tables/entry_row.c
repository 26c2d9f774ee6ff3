/* From the cells of an entry to a launch, allowing for how they were rounded. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "launchfit/duration.h"
#include "readers/profiles/tables/entry.h"
#include "support/number.h"

static lf_dim3 shape_of(lf_entry *entry, lf_meaning field)
{
    lf_dim3 shape;
    if (entry->cells[field + 1].title)
        return (lf_dim3){lf_entry_integer(entry, field + 1), lf_or(lf_entry_integer(entry, field + 2), 1),
                         lf_or(lf_entry_integer(entry, field + 3), 1)};
    if (lf_scan_extents(lf_entry_cell(entry, field), &shape))
        return shape;
    const char *text = lf_entry_cell(entry, field);
    if (entry->dialect->improvised && !entry->spoilt && lf_may_be_extents(text))
        lf_entry_refuse(entry,
                        "%s is '%.40s', which could be a shape or a number with grouped digits; write an x between the "
                        "sides, or no commas",
                        entry->cells[field].title->text, text);
    return lf_shape_1d(lf_entry_integer(entry, field));
}

/* Where only a cluster's size is given, it lies along the first axis that it divides. */
static lf_dim3 orient_cluster(lf_dim3 cluster, lf_dim3 grid)
{
    const int64_t size = cluster.x;
    if (size != lf_shape_volume(cluster) || grid.x % size == 0)
        return cluster;
    return grid.y % size == 0 ? (lf_dim3){1, size, 1} : grid.z % size == 0 ? (lf_dim3){1, 1, size} : cluster;
}

static void take_shapes(lf_entry *entry, lf_profile_row *row)
{
    const lf_dim3 grid = shape_of(entry, LF_F_GRID), block = shape_of(entry, LF_F_BLOCK);
    const lf_dim3 cluster = shape_of(entry, LF_F_CLUSTER);
    /* Nsight Compute prints both as 0 for a launch that failed. */
    row->failed = lf_shape_volume(grid) == 0 && lf_shape_volume(block) == 0;
    if (row->failed)
        return;
    if (lf_shape_volume(block) == 0) {
        lf_entry_spoil(entry, "the block has no threads");
        return;
    }
    row->launch.block = block;
    if (lf_shape_volume(grid) == 0)
        lf_profile_note(entry->profile, "a grid of 0, as when a profiler's 32-bit count wraps, is taken as unknown");
    else
        row->launch.grid = entry->dialect->grid_in_threads ? lf_covering_grid(grid, block) : grid;
    if (lf_shape_volume(cluster) > 0)
        row->launch.cluster = orient_cluster(cluster, grid);
}

/* A rounded size is taken to be a multiple of 1024 or 128 if it can be one: "1.02 Kbyte" is 1024. */
static int64_t size_of(lf_entry *entry, lf_meaning field, int64_t *tolerance)
{
    lf_quantity size;
    if (!lf_entry_quantity(entry, field, &size))
        return LF_UNKNOWN;
    const int64_t printed = llroundl(size.value), margin = (int64_t)fminl(size.step / 2 + 0.01L, 1 << 20);
    for (int64_t granule = 1024; granule >= 128; granule /= 8) {
        const int64_t round = lf_round_down(printed + granule / 2, granule);
        if (imaxabs(round - printed) <= margin) {
            *tolerance += margin + imaxabs(round - printed);
            return round;
        }
    }
    *tolerance += margin;
    return printed;
}

static void take_resources(lf_entry *entry, lf_profile_row *row)
{
    int64_t unimportant = 0;
    row->kernel.regs = lf_entry_integer(entry, LF_F_REGS);
    row->kernel.agprs = lf_entry_integer(entry, LF_F_AGPRS);
    row->kernel.sgprs = lf_entry_integer(entry, LF_F_SGPRS);
    row->kernel.wave_size = lf_entry_integer(entry, LF_F_WAVE_SIZE);
    row->kernel.barriers = lf_entry_integer(entry, LF_F_BARRIERS);
    row->kernel.carveout_bytes = size_of(entry, LF_F_CARVEOUT, &unimportant);
    row->kernel.static_smem = size_of(entry, LF_F_STATIC_SMEM, &row->smem_tolerance);
    row->smem_combined = entry->cells[LF_F_COMBINED_SMEM].title;
    row->launch.dynamic_smem =
        size_of(entry, row->smem_combined ? LF_F_COMBINED_SMEM : LF_F_DYNAMIC_SMEM, &row->smem_tolerance);
    /* A sum of exactly 0 tells both parts. */
    if (row->smem_combined && row->launch.dynamic_smem == 0 && row->smem_tolerance == 0)
        row->kernel.static_smem = 0;
}

static double fraction_of(lf_entry *entry, lf_meaning field)
{
    lf_quantity fraction;
    if (!lf_entry_quantity(entry, field, &fraction))
        return LF_UNKNOWN;
    /* No kernel that ran had an occupancy of 0: tables print that where it was not collected. */
    if (fraction.value == 0)
        lf_profile_note(entry->profile, "an occupancy of 0 is taken as not collected");
    else if (fraction.value > 1.1L && (*fraction.rest == '%' || *entry->cells[field].unit == '%'))
        lf_profile_note(entry->profile, "an occupancy well above 100%% is the profiler's error, and is left out");
    else if (fraction.value > 1.1L)
        lf_profile_note(entry->profile, "an occupancy above 1 is left out; for percentages, put a %% in the title");
    else
        return (double)fraction.value;
    return LF_UNKNOWN;
}

void lf_entry_count(const lf_entry *entry, lf_meaning field, const char *text, int64_t duration_ns,
                    lf_counters *counters)
{
    lf_quantity number;
    if (field < LF_F_DRAM_BUSY || field > LF_F_KIB_WRITTEN ||
        lf_scan_quantity(text, entry->decimal_mark, &number) != LF_NUMERAL_READ || number.value > 0x1p60L)
        return;
    const lf_counter which = (lf_counter)(field - LF_F_DRAM_BUSY);
    if (field >= LF_F_KIB_READ)
        lf_count(counters, which, (double)number.value * 1024, duration_ns);
    else if (number.value <= 110)
        lf_count(counters, which, (double)number.value / 100, duration_ns);
}

static void take_counters(lf_entry *entry, lf_profile_row *row)
{
    entry->counters = (lf_counters){0};
    for (lf_meaning field = LF_F_DRAM_BUSY; field <= LF_F_KIB_WRITTEN; field++) {
        const lf_cell *cell = &entry->cells[field];
        /* Nsight Compute has a "Memory Throughput" in bytes a second too. */
        if (!cell->title || (*cell->unit && *cell->unit != '%'))
            continue;
        row->counters = &entry->counters;
        lf_entry_count(entry, field, lf_entry_cell(entry, field), row->launch.duration_ns, row->counters);
    }
}

static bool duration_between(lf_entry *entry, const lf_quantity *start, lf_quantity *duration)
{
    if (!lf_entry_quantity(entry, LF_F_END, duration))
        return false;
    duration->value -= start->value;
    duration->step = fmaxl(duration->step, start->step);
    if (duration->value < 0)
        lf_entry_spoil(entry, "the launch ends before it starts");
    return duration->value >= 0;
}

static void take_times(lf_entry *entry, lf_profile_row *row)
{
    lf_quantity start, time;
    const bool started = lf_entry_quantity(entry, LF_F_START, &start);
    long double calls = 1;
    if (lf_entry_quantity(entry, LF_F_TOTAL_TIME, &time) || (started && duration_between(entry, &start, &time)))
        calls = 1;
    else if (lf_entry_quantity(entry, LF_F_MEAN_TIME, &time))
        calls = (long double)row->calls;
    else
        return;
    if (time.step > 1 && time.value < 10 * time.step)
        lf_profile_note(entry->profile, "some durations are rounded to one digit, or to 0, which is taken as unknown");
    if (time.value > 0 && calls > 0 && time.value * calls < 0x1p62L)
        row->launch.duration_ns = llroundl(time.value * calls);
    /* A start that is coarser than the duration would show overlaps that never were. */
    if (started) {
        *(start.step <= time.value ? &row->launch.start_ns : &row->rough_start_ns) = llroundl(start.value);
        row->start_step_ns = llroundl(fminl(start.step, 0x1p62L));
    }
}

/* Cuts " (0)" from the name. Narrow columns lose some or all of it, and then each name counts as one device. */
static int64_t number_device(lf_entry *entry, char *name)
{
    int64_t id;
    char *bracket = strrchr(name, '(');
    const char *end = bracket ? lf_scan_digits(bracket + 1, &id) : NULL;
    if (end || (bracket && !bracket[1]))
        *bracket = '\0';
    lf_trim(name);
    if (end)
        return id;
    const int64_t *known = lf_map_get(&entry->device_ids, name, strlen(name));
    if (known)
        return *known;
    lf_arena *arena = entry->profile->arena;
    id = (int64_t)entry->device_ids.count;
    lf_map_put(arena, &entry->device_ids, name, strlen(name), lf_arena_copy(arena, &id, sizeof id));
    return id;
}

/* In tenths. A spreadsheet takes it for a number, and saves 8.6 as "8,6" and 9.0 as "9". */
static int64_t compute_capability(lf_entry *entry)
{
    const int64_t major = lf_entry_integer(entry, LF_F_CC_MAJOR), minor = lf_entry_integer(entry, LF_F_CC_MINOR);
    const char *text = lf_entry_cell(entry, LF_F_ARCH);
    lf_quantity number;
    if (lf_known(major) && major < 100 && lf_known(minor) && minor < 10)
        return major * 10 + minor;
    if (lf_scan_quantity(text, entry->decimal_mark, &number) == LF_NUMERAL_READ && !*number.rest && number.value < 100)
        return llroundl(number.value * 10);
    if (*text)
        lf_profile_note(entry->profile, "'%.20s' is no compute capability, and is left out", text);
    return LF_UNKNOWN;
}

static void take_device(lf_entry *entry, lf_profile_row *row)
{
    char name[128], arch[32] = "";
    const int64_t capability = compute_capability(entry);
    if (lf_known(capability))
        snprintf(arch, sizeof arch, "%" PRId64 ".%" PRId64, capability / 10, capability % 10);
    snprintf(name, sizeof name, "%s", lf_entry_cell(entry, LF_F_DEVICE));
    row->device_id = lf_entry_integer(entry, LF_F_DEVICE_ID);
    if (*name)
        row->device_id = lf_or(row->device_id, number_device(entry, name));
    const lf_device_hint hint = {sizeof hint, *name ? name : NULL, *arch ? arch : NULL,
                                 lf_entry_integer(entry, LF_F_SM_COUNT), "from the file"};
    if (!entry->spoilt && (hint.name || hint.arch))
        row->device_id = lf_profile_number_device(entry->profile, row->device_id, &hint);
}

bool lf_entry_to_row(lf_entry *entry, lf_profile_row *row)
{
    *row = (lf_profile_row)LF_PROFILE_ROW_INIT;
    row->name = lf_entry_cell(entry, LF_F_NAME);
    row->line = entry->line;
    if (!*row->name)
        lf_entry_spoil(entry, "the kernel has no name");
    row->calls = lf_or(lf_entry_integer(entry, LF_F_CALLS), 1);
    row->launch.stream = lf_entry_integer(entry, LF_F_STREAM);
    row->stated_occupancy = fraction_of(entry, LF_F_STATED_OCCUPANCY);
    row->achieved_occupancy = fraction_of(entry, LF_F_ACHIEVED_OCCUPANCY);
    take_shapes(entry, row);
    take_resources(entry, row);
    take_times(entry, row);
    take_counters(entry, row);
    take_device(entry, row);
    return !entry->spoilt;
}
