/* The target for the command's own parsers: its flags, and the command line and output of the benchmark of `tune`. */
#include <stdlib.h>
#include <string.h>

#include "cli/args.h"
#include "cli/tune/command_line.h"
#include "cli/tune/printed_time.h"
#include "tests/fuzz/targets.h"

static lf_status read_arguments(cli *run, char *const *arguments)
{
    const lf_choice choice = LF_CHOICE_INIT;
    command_line benchmark;
    LF_TRY(cli_parse(run, arguments));
    EXPECT(run->paths.count >= run->operands.count);
    for (size_t i = 0; i < run->settings.count; i++) {
        const lf_setting *setting = run->settings.items[i];
        void *record = lf_arena_alloc(run->arena, 1, run->command->size);
        const lf_field *field = lf_field_find(run->command->settings, setting->name, &record);
        if (field && setting->value)
            LF_TRY(lf_field_parse(run->arena, field, setting->name, setting->value, record, &run->error));
    }
    LF_TRY(command_line_read(run, &benchmark));
    EXPECT(command_line_fill(run->arena, &benchmark, &choice).count == benchmark.count);
    return LF_OK;
}

static void expect_within(const char *text, printed_time time)
{
    EXPECT(time.count == 0 ? time.us == LF_UNKNOWN : time.at >= text && time.at < text + strlen(text));
}

static void read_output(const char *text)
{
    static const char *const patterns[] = {"time: *([0-9.]+)", "^[^,]*,([^,]*),", "[0-9]*", "(x)?$"};
    regex_t pattern;
    EXPECT(regcomp(&pattern, patterns[strlen(text) % LF_COUNT(patterns)], REG_EXTENDED | REG_NEWLINE) == 0);
    expect_within(text, match_printed_time(text, &pattern, LF_UNKNOWN));
    expect_within(text, find_printed_time(text));
    regfree(&pattern);
    char *plain = strdup(text);
    EXPECT(plain);
    remove_terminal_codes(plain);
    EXPECT(!strchr(plain, '\x1b'));
    free(plain);
}

/* The words of the first line are the arguments, and the other lines the benchmark's output. */
bool fuzz_command(const fuzz_input *input)
{
    const char *output = strchrnul(input->data, '\n');
    read_output(output);

    cli run = {.view = &(cli_view){.takes_a_command = true}, .arena = input->arena};
    EXPECT(lf_find_command("tune", &run.command, NULL) == LF_OK);
    lf_list words = {0};
    lf_list_split(run.arena, &words, lf_arena_substring(run.arena, input->data, (size_t)(output - input->data)), ' ');
    lf_list_push(run.arena, &words, NULL);
    return fuzz_succeeded(read_arguments(&run, (char *const *)words.items), &run.error);
}
