#include "model/heuristics/replay.h"

bool lf_replay_rule(const lf_kernel_replay *replay, lf_arena *arena, int64_t length, const lf_setting *settings,
                    size_t setting_count, lf_rule_run *run)
{
    const lf_heuristic_request request = {sizeof request, length, &replay->group->sum.kernel, settings, setting_count};
    return lf_rule_decide(arena, &replay->rule->about, replay->device, &request, false, run, NULL) == LF_OK;
}

void lf_replay_count(lf_file_replay *file, int64_t calls, int64_t fields, bool matched)
{
    lf_replay_tally *tally = file->tally;
    tally->checked = lf_saturating_add(tally->checked, calls);
    tally->matched = lf_saturating_add(tally->matched, matched ? calls : 0);
    tally->fields_checked = lf_saturating_add(tally->fields_checked, lf_saturating_multiply(calls, fields));
}

void lf_replay_compare(lf_file_replay *file, int64_t line, const char *field, int64_t found, int64_t expected,
                       int64_t calls)
{
    const lf_mismatch mismatch = {file->path, line, field, found, expected, calls};
    if (found != expected)
        lf_list_add(file->arena, &file->tally->mismatches, &mismatch, sizeof mismatch);
}
