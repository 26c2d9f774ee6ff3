#include "advisor/audit/gaps.h"

#include <inttypes.h>

#include "advisor/audit/audit.h"
#include "advisor/audit/checks.h"
#include "advisor/audit/selection.h"
#include "model/device.h"

/* What a check can need of a launch, in the order in which a lack of it is reported. */
typedef enum launch_fact {
    FACT_BLOCK,
    FACT_DEVICE,
    FACT_FIT,
    FACT_GRID,
    FACT_SM_COUNT,
    FACT_REGISTERS,
    FACT_TIME,
    FACT_TIMELINE,
    FACT_COPIES,
    FACT_SYNCS,
    FACT_ACHIEVED,
    FACT_EXECUTED,
    FACT_COUNT
} launch_fact;

#define NEEDS(fact) (1U << FACT_##fact)
#define OCCUPANCY (NEEDS(BLOCK) | NEEDS(DEVICE) | NEEDS(FIT))
#define WAVES (OCCUPANCY | NEEDS(GRID) | NEEDS(SM_COUNT))

static const char *const LACKS[FACT_COUNT] = {
    "there is no block size; a GPU trace has it",
    "the GPU is not known; name it with -d",
    "it ran, yet could not have on this GPU; name the right one with -d",
    "there is no grid; a GPU trace has it",
    "the GPU's size is not known; name a product with -d",
    "there is no register count; give --kernels or --regs",
    "there is no time",
    "there is no timeline; a trace without counters has one",
    "the file lists no copies",
    "the file lists no API calls",
    "there is no achieved occupancy",
    "a skipped launch may hide a fault; give the dry run a larger --budget, or --ignore kernel_fault here",
};

/* Many profilers give no registers, times or counters, so those are needed only for a finding that is named. */
static const struct {
    const char *id;
    lf_severity gravest;
    unsigned needs, needs_if_named;
} CHECKS[] = {
    {"failed_launch", LF_SEVERITY_ERROR, OCCUPANCY, 0},
    {"kernel_fault", LF_SEVERITY_ERROR, NEEDS(EXECUTED), 0},
    {"wrong_device", LF_SEVERITY_WARNING, NEEDS(BLOCK) | NEEDS(DEVICE), 0},
    {"too_few_blocks", LF_SEVERITY_WARNING, WAVES, 0},
    {"tail_wave", LF_SEVERITY_WARNING, WAVES, NEEDS(REGISTERS)},
    {"partial_warp", LF_SEVERITY_WARNING, NEEDS(BLOCK), 0},
    {"block_caps_occupancy", LF_SEVERITY_WARNING, OCCUPANCY, 0},
    {"register_near_miss", LF_SEVERITY_WARNING, OCCUPANCY, NEEDS(REGISTERS)},
    {"shared_memory_near_miss", LF_SEVERITY_WARNING, OCCUPANCY, 0},
    {"registers_cap_occupancy", LF_SEVERITY_WARNING, OCCUPANCY, NEEDS(REGISTERS) | NEEDS(TIME)},
    {"dispatch_bound", LF_SEVERITY_WARNING, WAVES, NEEDS(TIME)},
    {"narrow_block", LF_SEVERITY_WARNING, WAVES, 0},
    {"gpu_idle", LF_SEVERITY_WARNING, 0, NEEDS(TIMELINE) | NEEDS(COPIES)},
    {"copy_bound", LF_SEVERITY_WARNING, 0, NEEDS(TIME) | NEEDS(COPIES)},
    {"sync_bound", LF_SEVERITY_WARNING, 0, NEEDS(TIME) | NEEDS(SYNCS)},
    {"launch_bound", LF_SEVERITY_WARNING, 0, NEEDS(TIME)},
    {"low_achieved_occupancy", LF_SEVERITY_WARNING, 0, WAVES | NEEDS(REGISTERS) | NEEDS(ACHIEVED)},
};

static bool is_asked_for(const lf_audit_options *options, const char *id, lf_severity gravest, lf_severity severity)
{
    return gravest >= severity && lf_finding_wanted(options, &(lf_finding){.id = id, .severity = gravest});
}

static unsigned needed_facts(const lf_audit_options *options, lf_severity severity)
{
    unsigned needs = 0;
    for (size_t i = 0; i < LF_COUNT(CHECKS); i++)
        if (is_asked_for(options, CHECKS[i].id, CHECKS[i].gravest, severity))
            needs |= CHECKS[i].needs | (options->only_findings ? CHECKS[i].needs_if_named : 0);
    return needs;
}

static bool any_finding_can_fail(const lf_audit_options *options, lf_severity severity)
{
    for (size_t i = 0; lf_finding_id(i); i++) {
        lf_severity gravest = LF_SEVERITY_ERROR;
        for (size_t j = 0; j < LF_COUNT(CHECKS); j++)
            gravest = lf_same_text(CHECKS[j].id, lf_finding_id(i)) ? CHECKS[j].gravest : gravest;
        if (is_asked_for(options, lf_finding_id(i), gravest, severity))
            return true;
    }
    return false;
}

/* FACT_COUNT if it lacks none. */
static launch_fact first_lack(const lf_audit_kernel *k, const lf_audit_input *input, unsigned needs)
{
    const lf_time_use *use = lf_time_use_of(input);
    const lf_logged_launch *logged = lf_logged_launch_of(k);
    const bool known[FACT_COUNT] = {
        [FACT_BLOCK] = lf_known(lf_volume(k->launch->block)),
        [FACT_DEVICE] = k->device != NULL,
        [FACT_FIT] = k->occupancy != NULL,
        [FACT_GRID] = lf_known(lf_volume(k->launch->grid)),
        [FACT_SM_COUNT] = k->occupancy && lf_known(k->occupancy->sm_count),
        [FACT_REGISTERS] = lf_known(k->kernel->regs),
        [FACT_TIME] = lf_known(k->total_ns),
        [FACT_TIMELINE] = lf_known(use->span_ns),
        [FACT_COPIES] = lf_known(use->copy_ns),
        [FACT_SYNCS] = use->has_calls || (!use->has_gaps && lf_known(input->launch_call_ns)),
        [FACT_ACHIEVED] = k->achieved_occupancy >= 0,
        [FACT_EXECUTED] = !logged || logged->refused || logged->executed == logged->calls,
    };
    launch_fact fact = 0;
    while (fact < FACT_COUNT && (known[fact] || !(needs >> fact & 1)))
        fact++;
    return fact;
}

static void add_launch_gaps(lf_arena *arena, const lf_audit *audit, unsigned needs, lf_list *gaps)
{
    const lf_audit_kernel *first[FACT_COUNT + 1] = {0};
    size_t count[FACT_COUNT + 1] = {0};
    for (size_t i = 0; i < audit->kernel_count; i++) {
        const launch_fact lack = first_lack(audit->kernels[i], audit->inputs[audit->kernels[i]->input], needs);
        if (count[lack]++ == 0)
            first[lack] = audit->kernels[i];
    }
    for (size_t i = 0; i < FACT_COUNT; i++)
        if (first[i])
            lf_list_printf(arena, gaps, "%s: for '%.80s'%s, %s", audit->inputs[first[i]->input]->path, first[i]->name,
                           count[i] > 1 ? lf_arena_printf(arena, " and %zu more", count[i] - 1) : "", LACKS[i]);
}

void lf_add_input_gaps(lf_arena *arena, const lf_audit_input *input, lf_list *gaps)
{
    if (input->cut_off)
        lf_list_printf(arena, gaps, "%s is cut off", input->path);
    if (input->skipped_rows > 0)
        lf_list_printf(arena, gaps, "%s: %" PRId64 " row%s skipped", input->path, input->skipped_rows,
                       input->skipped_rows == 1 ? " is" : "s are");
    for (size_t i = 0; i < input->unread_count; i++)
        lf_list_printf(arena, gaps, "%s: %s", input->path, input->unread[i]);
}

void lf_add_folder_gaps(lf_arena *arena, const lf_audit *audit, lf_list *gaps)
{
    for (size_t i = 0; i < audit->unread_path_count; i++)
        lf_list_printf(arena, gaps, "%s is from a profiler, but cannot be read; audit it alone to learn why",
                       audit->unread_paths[i]);
}

static bool keeps_any(const lf_audit *audit, const lf_audit_options *filter)
{
    for (size_t i = 0; i < audit->kernel_count; i++)
        if (lf_kernel_wanted(filter, audit->kernels[i]->name, audit->kernels[i]->library))
            return true;
    return false;
}

static void add_filter_gaps(lf_arena *arena, const lf_audit *audit, const lf_audit_options *options, lf_list *gaps)
{
    const char *others = options->kernel_patterns && options->libraries ? " that the other filters keep" : "";
    for (const char *const *word = options->kernel_patterns; word && *word; word++)
        if (!keeps_any(audit, &(lf_audit_options){.kernel_patterns = (const char *[]){*word, NULL}}))
            lf_list_printf(arena, gaps, "--kernel '%s' matches no kernel%s", *word, others);
    for (const char *const *word = options->libraries; word && *word; word++)
        if (!keeps_any(audit, &(lf_audit_options){.libraries = (const char *[]){*word, NULL}}))
            lf_list_printf(arena, gaps, "--library '%s' matches no kernel%s", *word, others);
}

static bool is_for_no_input(const lf_audit *audit, const lf_device *device)
{
    for (size_t i = 0; i < audit->input_count; i++)
        if (!audit->inputs[i]->device || audit->inputs[i]->device->vendor == device->vendor)
            return false;
    return true;
}

lf_list lf_audit_gaps(lf_arena *arena, const lf_audit *audit, const lf_audit_options *options, lf_severity severity)
{
    lf_list gaps = {0};
    for (size_t i = 0; i < audit->input_count; i++)
        lf_add_input_gaps(arena, audit->inputs[i], &gaps);
    lf_add_folder_gaps(arena, audit, &gaps);
    if (options->device && is_for_no_input(audit, options->device))
        lf_list_printf(arena, &gaps, "nothing ran on %s, which -d names; --on judges the launches there",
                       options->device->name);
    add_filter_gaps(arena, audit, options, &gaps);
    if (!any_finding_can_fail(options, severity))
        lf_list_push(arena, &gaps, "the filters keep no finding that can be as grave as --fail-on asks");
    add_launch_gaps(arena, audit, needed_facts(options, severity), &gaps);
    if (options->kernels && options->kernels->problem_count > 0)
        lf_list_printf(arena, &gaps, "--kernels is damaged: %s", options->kernels->problems[0]);
    return gaps;
}
