#include "model/heuristics/reading.h"

#include "support/format.h"

enum {
    MISMATCHES_EXPLAINED = 3
};

void lf_reading_set(lf_reading *t, const lf_heuristic_input *input, const char *value)
{
    t->settings[t->setting_count++] = (lf_setting){input->name, value};
}

void lf_reading_set_count(lf_reading *t, const lf_heuristic_input *input, int64_t value)
{
    if (value > 0)
        lf_reading_set(t, input, lf_arena_printf(t->scratch, LF_N, value));
}

/* A rule that refuses is no mismatch. */
void lf_reading_try(lf_reading *t, int64_t length)
{
    if (t->version && lf_heuristic_takes(&t->kernel.rule->about, "version"))
        t->settings[t->setting_count++] = (lf_setting){"version", t->version};
    const size_t count = t->setting_count;
    t->setting_count = 0;
    lf_rule_run run;
    if (t->matched)
        return;
    if (!lf_replay_rule(&t->kernel, t->scratch, length, t->settings, count, &run)) {
        t->refused = true;
        return;
    }
    lf_dim3 *grid = &run.launch.grid;
    if (t->batched)
        *grid = (lf_dim3){grid->x, grid->y == 1 ? t->grid.y : grid->y, t->grid.z};
    t->matched = lf_shape_equal(*grid, t->grid) && lf_shape_equal(run.launch.block, t->block);
    if (t->matched || !t->tried) {
        t->expected = run.launch;
        t->work = run.work;
    }
    t->tried = true;
}

void lf_reading_try_rows(lf_reading *t, int64_t rows, int64_t row_length)
{
    lf_reading_set_count(t, &lf_row_length, row_length);
    lf_reading_try(t, lf_saturating_multiply(rows, row_length));
}

bool lf_try_readings(lf_reading *t, void (*try_all)(lf_reading *t))
{
    t->tried = t->matched = t->refused = false;
    t->on_amd = t->kernel.device && t->kernel.device->vendor == LF_VENDOR_AMD;
    t->grid = t->kernel.group->sum.launch.grid;
    t->block = t->kernel.group->sum.launch.block;
    const int64_t blocks = lf_volume(t->grid), threads = lf_volume(t->block);
    /* Within these, a reading can multiply the figures freely. */
    if (blocks < 1 || blocks > INT32_MAX || threads < 1 || threads > LF_MAX_FACTOR || !(t->scratch = lf_arena_new()))
        return false;
    try_all(t);
    if (lf_arena_failed(t->scratch))
        lf_arena_set_failed(t->kernel.file->arena);
    lf_arena_free(t->scratch);
    return t->matched || (t->tried && !t->refused);
}

bool lf_list_mismatch(const lf_reading *t, int64_t calls)
{
    lf_file_replay *file = t->kernel.file;
    const lf_dim3 grid = t->expected.grid, block = t->expected.block;
    const struct {
        const char *field;
        int64_t found, expected;
    } fields[] = {
        {"grid.x", t->grid.x, grid.x},    {"grid.y", t->grid.y, grid.y},    {"grid.z", t->grid.z, grid.z},
        {"block.x", t->block.x, block.x}, {"block.y", t->block.y, block.y}, {"block.z", t->block.z, block.z},
    };
    /* A length that was read off the wrong block says nothing of the grid. */
    const size_t first = t->operator_name || lf_shape_equal(t->block, block) ? 0 : 3;
    for (size_t i = first; i < LF_COUNT(fields); i++)
        lf_replay_compare(file, t->kernel.group->sum.line, fields[i].field, fields[i].found, fields[i].expected, calls);
    return file->explained++ < MISMATCHES_EXPLAINED;
}

void lf_replay_launch(const lf_kernel_replay *replay, int64_t calls)
{
    lf_file_replay *file = replay->file;
    lf_reading t = {.kernel = *replay};
    /* Without a device, a rule answers for CUDA. */
    if (calls < 1 || (!replay->device && !file->from_cuda) || !lf_try_readings(&t, replay->rule->try_launch))
        return;
    lf_replay_count(file, calls, 1, t.matched);
    file->tally->without_inputs = lf_saturating_add(file->tally->without_inputs, calls);
    if (!t.matched && lf_list_mismatch(&t, calls))
        lf_list_printf(file->arena, &file->notes,
                       "%s launched %s blocks of %s, which %s gives for no input: the build may differ from %s",
                       replay->name->qualified, lf_format_shape(file->arena, t.grid),
                       lf_format_shape(file->arena, t.block), replay->rule->about.name, replay->rule->about.versions);
}
