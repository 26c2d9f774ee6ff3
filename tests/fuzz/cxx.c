/* Targets for what is read of source and of its build. Neither runs a compiler. */
#include <string.h>

#include "advisor/builds/source/flags.h"
#include "advisor/builds/source/pruning.h"
#include "tests/fuzz/targets.h"

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static size_t pruned_lines(const fuzz_input *input, const lf_pruning *pruning)
{
    const char *text;
    EXPECT(lf_write_pruned(input->arena, pruning, input->folder, &text, NULL) == LF_OK);
    return count_lines(text);
}

/* The input is the compiler's log as well as the source. */
bool fuzz_cxx(const fuzz_input *input)
{
    if (strstr(input->data, "\"/") || strstr(input->data, "</") || strstr(input->data, "../"))
        return false; /* it could include any file of the machine */
    lf_unit unit = {.name = "", .label = "a.cu", .text = input->data, .prelude = ""};
    lf_list notes = {0};
    if (input->size % 2)
        lf_list_push(input->arena, &unit.kernels, "k");
    lf_pruning *pruning = lf_pruning_start(input->arena, &unit);
    EXPECT(pruning);
    const size_t lines = pruned_lines(input, pruning);
    for (int round = 0; round < 4 && lf_prune(pruning, input->data) != LF_PRUNED_NOTHING; round++)
        EXPECT(pruned_lines(input, pruning) == lines);
    lf_pruning_notes(pruning, "nvcc", &notes);
    lf_kernel_templates(input->arena, &unit);
    lf_error error = {0};
    return fuzz_succeeded(lf_check_missing_headers(pruning, true, &error), &error);
}

bool fuzz_compile_commands(const fuzz_input *input)
{
    lf_error error = {0};
    lf_source *source = NULL;
    lf_compile_command command;
    lf_project_flags flags;
    if (lf_source_open_memory("/nowhere/compile_commands.json", input->data, input->size, &source, NULL) != LF_OK)
        return false;
    const lf_status status = lf_read_compile_command(input->arena, source, "/nowhere/a.cu", &command, &error);
    lf_source_close(source);
    if (!fuzz_succeeded(status, &error) ||
        !fuzz_succeeded(lf_read_project_flags(input->arena, &command, &(lf_list){0}, &flags, &error), &error))
        return false;
    const lf_list passed[] = {flags.cuda_options, flags.hip_options,
                              lf_ptxas_options(input->arena, &flags.cuda_options)};
    for (size_t list = 0; list < LF_COUNT(passed); list++)
        for (size_t i = 0; i < passed[list].count; i++)
            EXPECT(*(const char *)passed[list].items[i] == '-' && !strpbrk(passed[list].items[i], " /$`;,\"'\\\n"));
    return true;
}
