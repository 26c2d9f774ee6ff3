#include "cli/views/heuristic.h"

#include <string.h>

#include "cli/args.h"
#include "cli/build_input.h"
#include "cli/html/pages.h"
#include "cli/kernel_flags.h"
#include "cli/lengths.h"

/* Without --length, a comparison takes the powers of two from 2^10 to 2^28. */
enum {
    SURVEY_START = 1024,
    SURVEY_LENGTHS = 19
};

/* Each distinct input of the rules. */
static lf_list all_inputs(cli *run)
{
    lf_list inputs = {0};
    const lf_heuristic *heuristic;
    for (size_t i = 0; (heuristic = lf_heuristic_at(i)); i++) {
        for (const lf_heuristic_input *const *input = heuristic->inputs; *input; input++) {
            bool seen = false;
            for (size_t j = 0; j < inputs.count; j++)
                seen |= strcmp(LF_ITEMS(lf_heuristic_input, inputs)[j]->name, (*input)->name) == 0;
            if (!seen)
                lf_list_push(run->arena, &inputs, *input);
        }
    }
    return inputs;
}

/* Rules may give one name, such as --version, their own meaning and default. */
static const char *help_of(cli *run, const lf_heuristic_input *input)
{
    const lf_heuristic *heuristic;
    lf_list users = {0};
    bool varies = false;
    for (size_t i = 0; (heuristic = lf_heuristic_at(i)); i++) {
        for (const lf_heuristic_input *const *other = heuristic->inputs; *other; other++) {
            if (strcmp((*other)->name, input->name) != 0)
                continue;
            varies |= *other != input;
            if (users.count == 0 || strcmp(users.items[users.count - 1], heuristic->library) != 0)
                lf_list_push(run->arena, &users, heuristic->library);
        }
    }
    return cli_string(run, "%s: %s", lf_list_join(run->arena, &users, ", ", ", "),
                      varies ? "see `heuristic list NAME`" : describe_input(run, input));
}

static const cli_flag_group *input_flags(cli *run)
{
    const lf_list inputs = all_inputs(run);
    cli_flag *flags = lf_arena_alloc(run->arena, inputs.count + 1, sizeof *flags);
    for (size_t i = 0; flags && i < inputs.count; i++) {
        const lf_heuristic_input *input = inputs.items[i];
        flags[i] = (cli_flag){.name = input->name, input->kind, help_of(run, input)};
    }
    return flags ? lf_arena_copy(run->arena, &(cli_flag_group){"Inputs of the rules", flags}, sizeof(cli_flag_group))
                 : NULL;
}

/* With `only`, the flags that this rule does not take are passed over. */
static lf_status read_settings(cli *run, const lf_heuristic *only, lf_heuristic_request *request)
{
    const lf_list inputs = all_inputs(run);
    lf_setting *settings = lf_arena_alloc(run->arena, inputs.count, sizeof *settings);
    if (!settings)
        return lf_fail_memory(&run->error);
    request->setting_count = 0;
    for (size_t i = 0; i < inputs.count; i++) {
        const char *name = LF_ITEMS(lf_heuristic_input, inputs)[i]->name;
        if (cli_has(run, name) && (!only || lf_heuristic_takes(only, name)))
            settings[request->setting_count++] = (lf_setting){name, cli_value(run, name)};
    }
    request->settings = settings;
    return LF_OK;
}

/* What the flags ask of one device. */
typedef struct question {
    const lf_device *device;
    lf_kernel kernel;
    lf_heuristic_request request;
    int64_t *lengths;
    size_t length_count;
} question;

/* The page is a picture of the comparison. */
static bool is_comparing(const cli *run)
{
    return cli_has(run, "compare") || cli_format_is(run, "html");
}

static lf_status read_lengths(cli *run, question *q)
{
    lf_list lengths = {0};
    LF_TRY(cli_lengths(run, "length", &lengths));
    const bool survey = lengths.count == 0 && is_comparing(run);
    q->length_count = survey ? SURVEY_LENGTHS : lengths.count > 0 ? lengths.count : 1;
    if (!(q->lengths = lf_arena_alloc(run->arena, q->length_count, sizeof *q->lengths)))
        return lf_fail_memory(&run->error);
    for (size_t i = 0; i < q->length_count; i++)
        q->lengths[i] = survey              ? (int64_t)SURVEY_START << i
                        : i < lengths.count ? *(const int64_t *)lengths.items[i]
                                            : LF_UNKNOWN;
    return LF_OK;
}

static lf_status read_question(cli *run, const lf_device *device, question *q)
{
    lf_launch unused;
    *q = (question){.device = device, .request = LF_HEURISTIC_REQUEST_INIT};
    q->request.kernel = &q->kernel;
    LF_TRY(read_lengths(run, q));
    LF_TRY(cli_read_launch(run, q->device, &q->kernel, &unused));
    return read_settings(run, NULL, &q->request);
}

static lf_status decide(cli *run, const lf_heuristic *heuristic, question *q, lf_list *results)
{
    for (size_t i = 0; i < q->length_count; i++) {
        heuristic_result result = {q->device, NULL};
        q->request.length = q->lengths[i];
        LF_TRY(lf_heuristic_run(heuristic, q->device, &q->request, &result.decision, &run->error));
        LF_TRY(cli_keep(run, result.decision));
        lf_list_add(run->arena, results, &result, sizeof result);
        run->answer_is_no |= !result.decision->occupancy->launchable;
    }
    return LF_OK;
}

static lf_status compare(cli *run, const lf_heuristic *heuristic, question *q, lf_list *surveys)
{
    heuristic_survey result = {q->device, heuristic, NULL, NULL};
    LF_TRY(lf_heuristic_compare(heuristic, q->device, &q->request, q->lengths, q->length_count, &result.survey,
                                &run->error));
    LF_TRY(cli_keep(run, result.survey));
    lf_list_add(run->arena, surveys, &result, sizeof result);
    run->answer_is_no |= !result.survey->worst->decision->occupancy->launchable;
    return LF_OK;
}

/* A rule that does not apply is listed with its reason. */
static lf_status try_to_compare(cli *run, const lf_heuristic *heuristic, question *q, lf_list *surveys)
{
    const lf_status status = compare(run, heuristic, q, surveys);
    if (status != LF_ERROR_ARGUMENT)
        return status;
    const heuristic_survey refused = {q->device, heuristic, NULL, cli_string(run, "%s", run->error.message)};
    lf_list_add(run->arena, surveys, &refused, sizeof refused);
    return LF_OK;
}

/* If no rule applies, the last one's reason is the error. */
static lf_status compare_all(cli *run, question *q, lf_list *surveys)
{
    const lf_heuristic *heuristic;
    const size_t first = surveys->count;
    for (size_t i = 0; (heuristic = lf_heuristic_at(i)); i++) {
        LF_TRY(read_settings(run, heuristic, &q->request));
        LF_TRY(try_to_compare(run, heuristic, q, surveys));
    }
    for (size_t i = first; i < surveys->count; i++)
        if (LF_ITEMS(heuristic_survey, *surveys)[i]->survey)
            return LF_OK;
    return LF_ERROR_ARGUMENT;
}

static bool rule_accepts(const lf_heuristic *heuristic, question *q, int64_t length)
{
    const lf_decision *decision = NULL;
    lf_error ignored;
    q->request.length = length;
    const bool accepted = lf_heuristic_run(heuristic, q->device, &q->request, &decision, &ignored) == LF_OK;
    lf_free(decision);
    return accepted;
}

/* The page for one length has its steps, and charts that set it among the usual ones. Only it sets the exit status.
 */
static lf_status decide_in_context(cli *run, const lf_heuristic *heuristic, question *q, lf_list *results,
                                   lf_list *surveys)
{
    LF_TRY(decide(run, heuristic, q, results));
    const bool answer_is_no = run->answer_is_no;
    const int64_t asked = q->lengths[0];
    int64_t lengths[SURVEY_LENGTHS + 1];
    question wider = *q;
    wider.lengths = lengths;
    wider.length_count = 0;
    for (size_t i = 0; i < SURVEY_LENGTHS; i++) {
        const int64_t length = (int64_t)SURVEY_START << i;
        if (length != asked && rule_accepts(heuristic, q, length))
            lengths[wider.length_count++] = length;
    }
    size_t place = wider.length_count++;
    for (; place > 0 && lengths[place - 1] > asked; place--)
        lengths[place] = lengths[place - 1];
    lengths[place] = asked;
    LF_TRY(try_to_compare(run, heuristic, &wider, surveys));
    run->answer_is_no = answer_is_no;
    return LF_OK;
}

static lf_status answer(cli *run, const lf_heuristic *heuristic, question *q, lf_list *results, lf_list *surveys)
{
    if (!is_comparing(run))
        return decide(run, heuristic, q, results);
    if (heuristic && q->length_count == 1 && cli_format_is(run, "html"))
        return decide_in_context(run, heuristic, q, results, surveys);
    if (cli_has(run, "steps"))
        return cli_fail(run, "--steps goes with neither --compare nor the page of a range");
    return heuristic ? compare(run, heuristic, q, surveys) : compare_all(run, q, surveys);
}

static lf_status list_rules(cli *run)
{
    const lf_heuristic *heuristic = NULL;
    if (run->operands.count == 2)
        LF_TRY(lf_heuristic_find(run->operands.items[1], &heuristic, &run->error));
    print_heuristic_list(run, heuristic);
    return LF_OK;
}

static lf_status run_heuristic(cli *run)
{
    const char *name = run->operands.count > 0 ? run->operands.items[0] : NULL;
    const bool comparing = is_comparing(run), listing = name ? strcmp(name, "list") == 0 : !comparing;
    LF_TRY(cli_expect_operands(run, 0, 2, "a rule"));
    if (listing && cli_format_is(run, "html"))
        return cli_fail(run, "the list of rules has no HTML page");
    if (listing && (cli_has(run, "device") || cli_has(run, "length")))
        return cli_fail(run, "name a rule, or give --compare for all of them; `launchfit heuristic` lists them");
    if (listing)
        return list_rules(run);
    const lf_heuristic *heuristic = NULL;
    const lf_device_list *devices;
    lf_list results = {0}, surveys = {0};
    if (name)
        LF_TRY(lf_heuristic_find(name, &heuristic, &run->error));
    LF_TRY(cli_devices(run, &devices));
    LF_TRY(cli_open_kernel_file(run, 1));
    for (size_t i = 0; i < devices->count; i++) {
        question q;
        LF_TRY(read_question(run, devices->devices[i], &q));
        LF_TRY(answer(run, heuristic, &q, &results, &surveys));
    }
    if (cli_format_is(run, "html"))
        print_heuristic_html(run, heuristic, &results, &surveys);
    else if (!heuristic)
        print_heuristic_ranking(run, &surveys);
    else if (comparing)
        print_heuristic_surveys(run, heuristic, &surveys);
    else
        print_heuristic_results(run, heuristic, &results, results.count > devices->count && !cli_has(run, "steps"));
    return LF_OK;
}

static const cli_flag_group problem_flags = {
    "Problem",
    (const cli_flag[]){
        {.name = "length", "N|RANGE", "elements: a count, a list, FROM..TO (doubling), FROM..TO:STEP or FROM..TO:xN"},
        {.name = "steps", NULL, "show the steps for every length of a range"},
        {.name = "compare", NULL, "set our advice and both predicted times beside each launch, and find the worst"},
        {0},
    },
};

const cli_command heuristic_command = {
    .name = "heuristic",
    .summary = "What would this library launch here, step by step, and is that good?",
    .usage = "[list [NAME]]\n"
             "NAME [FILE] -d DEVICES --length N [FLAGS]\n"
             "[NAME] -d DEVICES --compare [--length RANGE] [FLAGS]",
    .about =
        "Without a name it lists the rules, with the versions that they hold for and the evidence behind them. "
        "`list NAME` shows the inputs of one.\n"
        "--compare goes over the lengths, or else from 2^10 to 2^28. Without a name it ranks every rule by its worst.",
    .groups =
        (const cli_flag_group *const[]){&cli_device_flags, &problem_flags, &cli_kernel_flags, &cli_source_flags, NULL},
    .more_flags = input_flags,
    .formats = "text|json|csv|html",
    .examples = "heuristic nd4j-flat -d gtx1070 --length 131072\n"
                "heuristic nd4j-flat -d gtx1070,v100 --length 1e3..1e7:x10\n"
                "heuristic nd4j-tad -d k80 --length 327680 --tad-length 256 --scratch-per-thread 2 --version 0.7.2\n"
                "heuristic pytorch-reduce -d a100 --length 2^24 --row-length 1024\n"
                "heuristic cupy-elementwise -d v100 --compare\n"
                "heuristic -d h100 --compare",
    .run = run_heuristic,
};
