#include "advisor/audit/library_replay.h"

#include <string.h>

#include "advisor/audit/operands.h"
#include "support/format.h"
#include "support/text.h"

enum {
    MAX_SETTINGS = 6,
    OPERATIONS_FOR_VERSION = 1000,
    MISMATCHES_EXPLAINED = 3
};

/* The releases of PyTorch between which a rule changes. */
static const struct {
    const char *first, *last;
} SERIES[] = {{"1.9", "1.10"}, {"1.11", "1.13"}, {"2.0", "2.5"}, {"2.6", "2.6"}, {"2.7", "2.9"}, {"2.10", "2.13"}};
enum {
    FIRST_WITH_STD_ARRAY = 3
};

/* One operator's launch, and the readings of its inputs that have been tried on it. */
typedef struct trial {
    lf_arena *scratch;
    const lf_device *device;
    const lf_library_rule *rule;
    const lf_kernel_name *name;
    const lf_profile_row *row;
    const char *version;
    const char *operator_name;
    lf_operands operands;

    lf_setting settings[MAX_SETTINGS];
    size_t setting_count;
    bool tried, matched, refused;
    lf_launch expected; /* by the reading that matched, or else by the first */
    lf_workload work;
} trial;

static void set_text(trial *t, const char *name, const char *value)
{
    t->settings[t->setting_count++] = (lf_setting){name, value};
}

static void set_number(trial *t, const char *name, int64_t value)
{
    if (value > 0)
        set_text(t, name, lf_arena_printf(t->scratch, LF_N, value));
}

static bool run_rule(trial *t, int64_t length, lf_rule_run *run)
{
    if (t->version && lf_heuristic_takes(&t->rule->about, "version"))
        set_text(t, "version", t->version);
    const lf_heuristic_request request = {sizeof request, length, &t->row->kernel, t->settings, t->setting_count};
    t->setting_count = 0;
    return lf_rule_decide(t->scratch, &t->rule->about, t->device, &request, false, run, NULL) == LF_OK;
}

/* A rule that refuses does not cover this launch, or needs a device. Neither is a mismatch. */
static void try_length(trial *t, int64_t length)
{
    lf_rule_run run;
    if (!run_rule(t, length, &run)) {
        t->refused = true;
        return;
    }
    t->matched =
        lf_shape_equal(run.launch.grid, t->row->launch.grid) && lf_shape_equal(run.launch.block, t->row->launch.block);
    if (t->matched || !t->tried) {
        t->expected = run.launch;
        t->work = run.work;
    }
    t->tried = true;
}

static int64_t elementwise_length(const trial *t)
{
    const lf_tensor *tensors = t->operands.tensors;
    if (strcmp(t->operator_name, "aten::addmm") != 0)
        return lf_broadcast_elements(&t->operands);
    /* It copies the bias to the result before it multiplies. */
    return tensors[1].rank == 2 && tensors[2].rank == 2
               ? lf_saturating_multiply(tensors[1].extents[0], tensors[2].extents[1])
               : LF_UNKNOWN;
}

/* The kernel's name counts the operands. A comparison writes a byte, and most else what it reads. */
static int64_t operand_bytes(const trial *t)
{
    const char *pointers = strstr(t->name->arguments, "rray<char");
    const int64_t count = pointers ? lf_template_number(strchr(pointers, '<'), 1) : LF_UNKNOWN;
    const int64_t bytes = t->operands.tensors[0].element_bytes;
    if (count < 1 || count > LF_MAX_OPERANDS || !lf_known(bytes))
        return LF_UNKNOWN;
    return (count - 1) * bytes + (strstr(t->name->arguments, "ompare") ? 1 : bytes);
}

static void try_elementwise(trial *t)
{
    const char *arguments = t->name->arguments;
    if (strstr(t->name->qualified, "vectorized_")) {
        set_number(t, "operand-bytes", operand_bytes(t));
    } else if (strstr(t->name->qualified, "unrolled_")) {
        set_text(t, "access", "unrolled");
        set_number(t, "per-thread", lf_template_number(arguments, 2));
    } else if (lf_template_number(arguments, 0) == 128) {
        set_text(t, "access", "strided");
        set_number(t, "per-thread", lf_template_number(arguments, 1));
    } else {
        return;
    }
    try_length(t, elementwise_length(t));
}

static void try_axes(trial *t, unsigned axes, int64_t input_vector)
{
    const lf_tensor *input = &t->operands.in_memory_order;
    int64_t row = 1;
    for (int from_end = 0; from_end < input->rank; from_end++)
        if (axes >> from_end & 1)
            row *= input->extents[input->rank - 1 - from_end];
    const int64_t output_vector = lf_template_number(t->name->arguments, 1);
    if (output_vector > 1 && (axes & 1 || input->elements / row % output_vector != 0))
        return;
    set_number(t, "row-length", row);
    set_number(t, "input-vector", input_vector);
    if (!(axes & 1)) {
        set_text(t, "outer", "");
        set_number(t, "output-vector", output_vector);
    }
    if (strstr(t->name->arguments, "ReduceOp<c10::complex<double"))
        set_text(t, "complex-double", "");
    try_length(t, input->elements);
}

/* The axes that were reduced are not among the shapes, so each set of them is tried. Bit 0 is the fastest. */
static void try_reduction(trial *t)
{
    const lf_tensor *input = &t->operands.in_memory_order;
    if (input->elements == 0)
        return;
    const bool welford = strstr(t->name->arguments, "Welford");
    for (unsigned axes = 1; !t->matched && axes < 1U << lf_max(input->rank, 1); axes++) {
        const bool one_run = (axes & (axes + 1)) == 0;
        try_axes(t, axes, one_run && !welford ? 4 : 1);
        /* From 2.7 an operator may choose another width, which its kernel's name does not always show. */
        if (one_run && !t->matched && (welford || input->element_bytes == 2))
            try_axes(t, axes, welford ? 2 : 8);
    }
}

/* The kernels for long rows are known from one development commit only. */
static void try_softmax(trial *t)
{
    const lf_tensor *input = &t->operands.tensors[0];
    if (!strstr(t->name->qualified, "softmax_warp_") || input->rank == 0)
        return;
    int last = input->rank - 1;
    while (last > 0 && input->extents[last] == 1 && lf_template_number(t->name->arguments, 3) != 0)
        last--;
    set_number(t, "row-length", input->extents[last]);
    set_number(t, "element-bytes", input->element_bytes);
    if (lf_ends_with(t->name->qualified, "backward"))
        set_text(t, "backward", "");
    try_length(t, input->elements);
}

static void try_random(trial *t)
{
    try_length(t, t->operands.tensors[0].elements);
}

/* The policy is stated for four-byte elements, and scaled for others. */
static void try_scan(trial *t)
{
    const char *policy = strstr(t->name->arguments, "AgentScanPolicy<");
    if (!policy || !lf_after_prefix(t->operator_name, "aten::cum") || t->operands.tensors[0].element_bytes != 4)
        return;
    set_number(t, "block", lf_template_number(strchr(policy, '<'), 0));
    set_number(t, "per-thread", lf_template_number(strchr(policy, '<'), 1));
    try_length(t, t->operands.tensors[0].elements);
}

/* Whether the operator's inputs allowed a check. */
static bool try_operation(trial *t, const lf_profile_operation *operation)
{
    static const struct {
        const char *rule;
        void (*read_inputs)(trial *t);
    } readings[] = {
        {"pytorch-elementwise", try_elementwise},
        {"pytorch-reduce", try_reduction},
        {"pytorch-softmax", try_softmax},
        {"pytorch-random", try_random},
        {"cub-scan", try_scan},
    };
    size_t i = 0;
    while (i < LF_COUNT(readings) && strcmp(readings[i].rule, t->rule->about.name) != 0)
        i++;
    t->tried = t->matched = t->refused = false;
    t->operator_name = operation->name;
    /* Another's operator may use PyTorch's kernels on any data. */
    if (i == LF_COUNT(readings) || !operation->name || !lf_after_prefix(operation->name, "aten::") ||
        !lf_known(lf_volume(t->row->launch.grid)) || !lf_read_operands(operation, &t->operands) ||
        !(t->scratch = lf_arena_new()))
        return false;
    readings[i].read_inputs(t);
    lf_arena_free(t->scratch);
    return t->matched || (t->tried && !t->refused);
}

typedef struct scores {
    int64_t matches[LF_COUNT(SERIES)];
    size_t oldest; /* that the kernels' names allow */
} scores;

static scores score_series(const lf_profile *profile, const lf_device *device, lf_arena *scratch)
{
    scores s = {{0}, 0};
    size_t seen = 0;
    for (size_t i = 0; i < profile->groups.count && seen < OPERATIONS_FOR_VERSION; i++) {
        const lf_profile_group *group = profile->groups.items[i];
        if (group->operations.count == 0)
            continue;
        const lf_kernel_name name = lf_split_kernel_name(scratch, group->sum.name);
        trial t = {.device = device, .rule = lf_rule_of_kernel(&name), .name = &name, .row = &group->sum};
        if (!t.rule || !lf_heuristic_takes(&t.rule->about, "version"))
            continue;
        if (strstr(name.arguments, "std::array<char"))
            s.oldest = FIRST_WITH_STD_ARRAY;
        for (size_t j = 0; j < group->operations.count && seen++ < OPERATIONS_FOR_VERSION; j++) {
            for (size_t k = 0; k < LF_COUNT(SERIES); k++) {
                t.version = SERIES[k].last;
                s.matches[k] += try_operation(&t, group->operations.items[j]) && t.matched;
            }
        }
    }
    return s;
}

/* Traces do not name their version. One must serve for the whole file, or a match would mean little. */
static const char *settle_version(lf_profile *profile, const lf_device *device)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return NULL;
    const scores s = score_series(profile, device, scratch);
    lf_arena_free(scratch);
    size_t first = s.oldest, last = first;
    for (size_t k = first + 1; k < LF_COUNT(SERIES); k++) {
        if (s.matches[k] > s.matches[first])
            first = last = k;
        else if (s.matches[k] == s.matches[first] && last == k - 1)
            last = k;
    }
    const char *from = SERIES[first].first, *to = SERIES[last].last;
    if (s.matches[first] > 0 && strcmp(from, to) == 0)
        lf_profile_note(profile, "the launches best fit the rules of PyTorch %s", to);
    else if (s.matches[first] > 0)
        lf_profile_note(profile, "the launches best fit the rules of PyTorch %s to %s", from, to);
    return to;
}

static void compare_field(lf_library_pass *pass, const lf_profile_row *row, const char *field, int64_t found,
                          int64_t expected, int64_t calls)
{
    const lf_mismatch mismatch = {pass->profile->path, row->line, field, found, expected, calls};
    if (found != expected)
        lf_list_add(pass->profile->arena, &pass->tally->mismatches, &mismatch, sizeof mismatch);
}

static void report_mismatch(lf_library_pass *pass, const trial *t, const lf_profile_operation *operation)
{
    lf_arena *arena = pass->profile->arena;
    const lf_launch *found = &t->row->launch, *expected = &t->expected;
    const struct {
        const char *field;
        int64_t found, expected;
    } fields[] = {
        {"grid.x", found->grid.x, expected->grid.x},    {"grid.y", found->grid.y, expected->grid.y},
        {"grid.z", found->grid.z, expected->grid.z},    {"block.x", found->block.x, expected->block.x},
        {"block.y", found->block.y, expected->block.y}, {"block.z", found->block.z, expected->block.z},
    };
    for (size_t i = 0; i < LF_COUNT(fields); i++)
        compare_field(pass, t->row, fields[i].field, fields[i].found, fields[i].expected, operation->calls);
    if (pass->mismatches++ < MISMATCHES_EXPLAINED)
        lf_profile_note(pass->profile,
                        "%s on %s launched %s blocks of %s, where %s gives %s of %s: the kernel may have worked on "
                        "other data than those inputs",
                        operation->name, operation->input_dims, lf_format_shape(arena, found->grid),
                        lf_format_shape(arena, found->block), t->rule->about.name,
                        lf_format_shape(arena, expected->grid), lf_format_shape(arena, expected->block));
}

static void replay_operations(lf_library_pass *pass, trial *t, lf_profile_group *group)
{
    if (!pass->pytorch_version)
        pass->pytorch_version = settle_version(pass->profile, t->device);
    t->version = pass->pytorch_version;
    for (size_t i = 0; i < group->operations.count; i++) {
        const lf_profile_operation *operation = group->operations.items[i];
        if (!try_operation(t, operation))
            continue;
        lf_tally_replay(pass->tally, operation->calls, 2, t->matched);
        if (!t->matched)
            report_mismatch(pass, t, operation);
        else if (t->work.items > group->sum.work.items)
            group->sum.work = t->work;
    }
}

/* The shared memory follows from the kernel's resources alone, so any length will do. */
static void replay_thrust_reduce(lf_library_pass *pass, trial *t)
{
    const lf_profile_row *row = t->row;
    const int64_t found = row->launch.dynamic_smem, calls = lf_or(row->calls, 0);
    lf_rule_run run;
    if (!lf_known(row->kernel.regs) || !lf_known(found) || !(t->scratch = lf_arena_new()))
        return;
    const bool ran = run_rule(t, 1, &run);
    lf_arena_free(t->scratch);
    if (!ran)
        return;
    const int64_t expected = run.launch.dynamic_smem;
    const bool matched = lf_max(found, expected) - lf_min(found, expected) <= lf_or(row->smem_tolerance, 0);
    lf_tally_replay(pass->tally, calls, 1, matched);
    if (!matched)
        compare_field(pass, row, "dynamic_smem", found, expected, calls);
    lf_profile_note(
        pass->profile, "Thrust's rule gives " LF_N " bytes of dynamic shared memory for " LF_N " registers, %s",
        expected, row->kernel.regs,
        matched ? "as in the file" : lf_arena_printf(pass->profile->arena, "but the file has " LF_N, found));
}

void lf_replay_group(lf_library_pass *pass, const lf_device *device, lf_profile_group *group,
                     const lf_library_rule *rule, const lf_kernel_name *name)
{
    trial t = {.device = device, .rule = rule, .name = name, .row = &group->sum};
    if (strcmp(rule->about.name, "thrust-reduce") == 0)
        replay_thrust_reduce(pass, &t);
    else if (group->operations.count > 0)
        replay_operations(pass, &t, group);
}
