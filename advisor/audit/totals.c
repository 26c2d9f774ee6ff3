#include "advisor/audit/totals.h"

#include <string.h>

#include "advisor/audit/finding_groups.h"
#include "advisor/audit/time_findings.h"
#include "support/text.h"

static const char *first_device(const lf_audit_input *input)
{
    return input->device ? lf_device_name(input->device) : NULL;
}

static int64_t whole_ns(const lf_audit *audit)
{
    int64_t ns = audit->total_ns;
    for (size_t i = 0; lf_known(ns) && i < audit->input_count; i++)
        ns = lf_saturating_add(ns, audit->inputs[i]->unlisted_ns);
    return ns;
}

lf_audit_totals lf_total_audit(const lf_audit *audit)
{
    lf_audit_totals totals = {.whole_ns = whole_ns(audit)};
    for (size_t i = 0; i < audit->kernel_count; i++) {
        const lf_audit_kernel *k = audit->kernels[i];
        totals.any_block |= lf_known(lf_volume(k->launch->block));
        if (!k->occupancy)
            continue;
        totals.any_judged = true;
        totals.judged_launches = lf_saturating_add(totals.judged_launches, lf_or(k->calls, 0));
        if (!k->occupancy->launchable)
            totals.failing_launches = lf_saturating_add(totals.failing_launches, lf_or(k->calls, 0));
    }
    for (size_t i = 0; i < audit->input_count && !audit->target; i++)
        totals.several_devices |= audit->inputs[i]->device_count > 1 ||
                                  !lf_same_text(first_device(audit->inputs[0]), first_device(audit->inputs[i]));
    for (size_t i = 0; i < audit->input_count; i++)
        totals.any_unread |=
            audit->inputs[i]->cut_off || audit->inputs[i]->skipped_rows > 0 || audit->inputs[i]->unread_count > 0;
    return totals;
}

double lf_ns_by_design(const lf_audit *audit, const char *design)
{
    double ns = 0;
    for (size_t i = 0; i < audit->kernel_count; i++) {
        const lf_audit_kernel *k = audit->kernels[i];
        if (lf_same_text(k->by_design, design) && lf_known(lf_volume(k->launch->block)))
            ns += (double)lf_or(k->total_ns, 0);
    }
    return ns;
}

static int by_amount(const void *first, const void *second)
{
    const lf_kernel_total *a = first, *b = second;
    return a->amount != b->amount ? (a->amount > b->amount ? -1 : 1) : (a->position < b->position ? -1 : 1);
}

static void add_finding(lf_arena *arena, lf_kernel_total *sum, const lf_finding *f, lf_map *largest)
{
    bool listed = f->severity == LF_SEVERITY_INFO && f->weight <= 0;
    for (size_t i = 0; i < sum->findings.count; i++)
        listed |= strcmp(LF_ITEMS(lf_finding, sum->findings)[i]->id, f->id) == 0;
    if (!listed)
        lf_list_push(arena, &sum->findings, f);
    if (f->severity == LF_SEVERITY_INFO || f->stake_ns <= 0 || lf_stake_is_between_kernels(f))
        return;
    const char *key = lf_arena_printf(arena, "%zu %s", f->input, lf_finding_launch_key(arena, f->kernel, f->launch));
    const lf_finding *earlier = lf_map_get(largest, key, strlen(key));
    if (earlier && earlier->stake_ns >= f->stake_ns)
        return;
    sum->stake_ns += f->stake_ns - (earlier ? earlier->stake_ns : 0);
    lf_map_put(arena, largest, key, strlen(key), f);
}

lf_list lf_total_kernels(lf_arena *arena, const lf_audit *audit, const lf_audit_input *input)
{
    const bool timed = audit->total_ns > 0;
    const int64_t whole = input   ? (timed ? input->total_ns : input->launch_count)
                          : timed ? whole_ns(audit)
                                  : audit->launch_count;
    lf_list totals = {0};
    lf_map index = {0}, largest = {0};
    for (size_t i = 0; i < audit->kernel_count; i++) {
        const lf_audit_kernel *k = audit->kernels[i];
        if (input && audit->inputs[k->input] != input)
            continue;
        lf_kernel_total *sum = lf_map_get(&index, k->name, strlen(k->name));
        if (!sum && (sum = lf_list_add(arena, &totals, &(lf_kernel_total){k->name, .position = i}, sizeof *sum)))
            lf_map_put(arena, &index, k->name, strlen(k->name), sum);
        if (!sum)
            break;
        sum->amount += (double)lf_or(timed ? k->total_ns : k->calls, 0);
        sum->share = sum->amount / (double)lf_max(whole, 1);
    }
    for (size_t i = 0; i < audit->finding_count; i++) {
        const lf_finding *f = audit->findings[i];
        lf_kernel_total *sum = f->kernel ? lf_map_get(&index, f->kernel, strlen(f->kernel)) : NULL;
        if (sum && (!input || audit->inputs[f->input] == input))
            add_finding(arena, sum, f, &largest);
    }
    lf_list_sort(&totals, by_amount);
    return totals;
}
