#include "commands/diff.h"

#include "commands/shared/builds.h"
#include "commands/shared/devices.h"

static const lf_field gate_settings[] = {
    {"block", LF_MEMBER(lf_diff_report, options.block), .value = "SHAPE",
     .meaning = "the block of kernels whose launch bounds allow it, unless the policy has theirs"},
    {"dyn-smem", LF_TYPED(lf_diff_report, options.dynamic_smem, LF_FIELD_SIZE), .value = "SIZE",
     .meaning = "dynamic shared memory per block, unless the build or the policy says"},
    {"opt-in", LF_MEMBER(lf_diff_report, options.opt_in),
     .meaning = "the program opts in to more than 48 KiB of shared memory, unless the policy says"},
    {"policy", LF_MEMBER(lf_diff_report, policy_path), .value = "FILE",
     .meaning = "YAML with the launch of each kernel, budgets, and waivers with their reasons",
     .flags = LF_NAMES_FILES},
    {"kernel", LF_TEXT_LIST(lf_diff_report, options.names), .value = "NAME",
     .meaning = "only these: a name, a part of one, or a pattern with * and ?", .letter = 'k'},
    {"strict", LF_MEMBER(lf_diff_report, options.strict), .meaning = "warnings fail too"},
    {0},
};

static const lf_field settings[] = {
    LF_DEVICE_SETTINGS,
    {LF_GROUP(gate_settings), .meaning = "The gate"},
    LF_BUILD_SETTINGS(lf_diff_report, reading),
    LF_SOURCE_SETTINGS,
    {0},
};

static lf_status run(lf_job *job, void *state)
{
    lf_diff_report *report = state;
    const char *const *paths = LF_ITEMS(char, job->operands);
    const lf_catalog *catalog;
    const lf_inspection *before, *after;
    LF_TRY(lf_expect_operands(job, 2, 2, "an old and a new build"));
    if (lf_same_text(paths[0], "-") && lf_same_text(paths[1], "-"))
        return lf_refuse(job, "only one of the builds can come from standard input");
    LF_TRY(lf_job_catalog(job, &catalog));
    if (report->policy_path) {
        LF_TRY(
            lf_read_diff_policy(job->arena, catalog, job->buffers, report->policy_path, &report->policy, job->error));
        report->options.policy = &report->policy;
    }
    LF_TRY(lf_build_options(job, &report->reading));
    report->options.devices = report->reading.devices;
    report->options.device_count = report->reading.device_count;
    report->options.arch = report->reading.arch;
    LF_TRY(lf_read_builds(job, paths, 1, &report->reading, &before));
    report->reading.every_target = true;
    LF_TRY(lf_read_builds(job, paths + 1, 1, &report->reading, &after));
    LF_TRY(lf_diff_builds(job->arena, catalog, before, after, &report->options, &report->diff, job->error));
    if (lf_format_is(job, "csv") || lf_format_is(job, "sarif"))
        lf_tell_all(job, "note", LF_ITEMS(char, report->diff.notes), report->diff.notes.count);
    job->report.answer_is_no = !report->diff.passed;
    return LF_OK;
}

static lf_value spills_of(const lf_cursor *at)
{
    const int64_t spills = lf_built_kernel_spills(at->record);
    return lf_known(spills) ? lf_bool_value(spills == 1) : lf_text_value(NULL);
}

static const lf_field arch_field[] = {{LF_FIELD(lf_target, arch)}, {0}};
static const lf_field path_field[] = {{LF_FIELD(lf_module, path)}, {0}};
static const lf_field smem_field[] = {{LF_FIELD(lf_kernel, static_smem)}, {0}};
static const lf_field stack_fields[] = {{LF_FIELD(lf_built_kernel, stack)}, {"spills", .get = spills_of}, {0}};
static const lf_field name_fields[] = {{LF_FIELD(lf_built_kernel, symbol)}, {LF_FIELD(lf_built_kernel, name)}, {0}};

static const lf_field build_fields[] = {
    {LF_FIELD(lf_built_kernel, name)},
    {LF_RECORD(lf_built_kernel, target, arch_field)},
    {LF_RECORD(lf_built_kernel, module, path_field)},
    {LF_FIELD(lf_built_kernel, regs)},
    {LF_RECORD(lf_built_kernel, kernel, smem_field)},
    {0},
};

static const lf_field side_fields[] = {
    {LF_RECORD(lf_kernel_fit, kernel, build_fields)},
    {LF_FIELD(lf_kernel_fit, dynamic_smem)},
    {LF_RECORD(lf_kernel_fit, kernel, stack_fields)},
    {LF_FIELD(lf_kernel_fit, block)},
    {LF_FIELD(lf_kernel_fit, max_block)},
    {LF_FIELD(lf_kernel_fit, blocks_per_sm)},
    {LF_FIELD(lf_kernel_fit, occupancy)},
    {0},
};

static lf_value severity_of(const lf_cursor *at)
{
    return lf_text_value(lf_severity_name(((const lf_diff_check *)at->record)->severity));
}

static lf_value fails_digit(const lf_cursor *at)
{
    return lf_count_value(((const lf_kernel_change *)at->record)->fails);
}

static const lf_field check_fields[] = {{"check", LF_MEMBER(lf_diff_check, id)}, {"severity", .get = severity_of}, {0}};

static const lf_field change_fields[] = {
    {LF_RECORD(lf_kernel_change, check, check_fields)},
    {LF_FIELD(lf_kernel_change, fails)},
    {"fails_digit", .get = fails_digit, .flags = LF_HIDDEN},
    {LF_FIELD(lf_kernel_change, waiver)},
    {LF_RECORD(lf_kernel_change, device, lf_device_name_field)},
    {LF_RECORD(lf_kernel_change, kernel, name_fields)},
    {LF_FIELD(lf_kernel_change, message)},
    {LF_FIELD(lf_kernel_change, block_source)},
    {"old", LF_RECORD(lf_kernel_change, before, side_fields)},
    {"new", LF_RECORD(lf_kernel_change, after, side_fields)},
    {0},
};

static const lf_field device_fields[] = {
    {LF_RECORD(lf_device_diff, device, lf_device_name_field)},
    {LF_FIELD(lf_device_diff, compared)},
    {LF_FIELD(lf_device_diff, added)},
    {LF_FIELD(lf_device_diff, removed)},
    {LF_FIELD(lf_device_diff, failures)},
    {0},
};

static const lf_field diff_fields[] = {
    {LF_FIELD(lf_build_diff, passed)},
    {LF_FIELD(lf_build_diff, failures)},
    {LF_FIELD(lf_build_diff, warnings)},
    {LF_FIELD(lf_build_diff, waived)},
    {"devices", LF_RECORD_LIST(lf_build_diff, devices, device_fields)},
    {"changes", LF_RECORD_LIST(lf_build_diff, changes, change_fields)},
    {"notes", LF_TEXT_LIST(lf_build_diff, notes)},
    {0},
};

static const lf_field fields[] = {{LF_PART(lf_diff_report, diff, diff_fields)}, {0}};

static lf_status write_report(const lf_job *job, const char *format, lf_output *output, lf_error *error)
{
    static const lf_csv_layout changes = {
        "changes", "check severity fails=fails_digit waiver device symbol name message old_regs=old.regs "
                   "old_blocks_per_sm=old.blocks_per_sm old_occupancy=old.occupancy new_regs=new.regs "
                   "new_blocks_per_sm=new.blocks_per_sm new_occupancy=new.occupancy"};
    if (!lf_same_text(format, "sarif"))
        return lf_write_records(job, format, fields, changes, output, error);
    lf_write_sarif(output, &((const lf_diff_report *)job->state)->diff, job->operands.items[1]);
    return LF_OK;
}

const lf_command lf_diff_command = {
    .name = "diff",
    .summary = "Did this build lose occupancy?",
    .usage = "OLD NEW [-d DEVICES] [FLAGS]",
    .about = "OLD and NEW are anything that `launchfit inspect` reads, or the JSON that it printed. The exit status is "
             "1 when, on some device, an SM holds fewer blocks of a kernel, a launch no longer works, or a kernel has "
             "begun to spill, lost its machine code or broken a budget of the policy. It is 2 when something that was "
             "asked about could not be judged. Registers that grow without costing a block are not reported. Without "
             "-d, it judges the devices that OLD was saved for, or else each architecture of either build.",
    .formats = "text|json|csv|markdown|md|sarif",
    .examples = "diff old/libfoo.so new/libfoo.so -d a100,h100 --block 256\n"
                "diff baseline.json build.log -d mi300x --policy launches.yaml --format markdown",
    .size = sizeof(lf_diff_report),
    .settings = settings,
    .run = run,
    .write = write_report,
};
