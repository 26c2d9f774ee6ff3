#include <string.h>

#include "cli/args.h"
#include "cli/help.h"
#include "cli/manuals.h"
#include "launchfit/heuristic.h"

/* `flags` and `words` are filled in for the command; where neither fits, bash falls back on file names. */
static const char SCRIPT_START[] =
    "# bash completion for launchfit\n"
    "_launchfit()\n"
    "{\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local flags= words= prefix=\n"
    "    case $COMP_CWORD:${COMP_WORDS[1]} in\n";

static const char SCRIPT_END[] =
    "    esac\n"
    "    if [[ $previous == -d || $previous == --device || $words == DEVICES ]]; then\n"
    "        [[ $current == *,* ]] && prefix=${current%,*},\n"
    "        words=\"live $(\"$1\" devices list --format csv 2>/dev/null | sed '1d; s/,.*//' |\n"
    "            tr 'A-Z' 'a-z' | tr -cd 'a-z0-9_.\\n')\"\n"
    "    fi\n"
    "    [[ $current == -* ]] && words=$flags\n"
    "    mapfile -t COMPREPLY < <(compgen -P \"$prefix\" -W \"$words\" -- \"${current#\"$prefix\"}\")\n"
    "}\n"
    "complete -o default -F _launchfit launchfit\n";

static const char LOWER_CASE[] = "abcdefghijklmnopqrstuvwxyz0123456789-";

/* A value such as "text|json" lists its choices; one such as "PERCENT|SIZE" only describes them. */
static void add_choices(cli *run, const lf_field *flag)
{
    const char *value = lf_setting_value(flag);
    if (!value || !strchr(value, '|') || strspn(value, LOWER_CASE) == 0)
        return;
    lf_text_printf(&run->out, "        [[ $previous == --%s ]] && words='", lf_setting_name(run->arena, flag));
    for (const char *c = value; *c; c++)
        lf_text_append(&run->out, *c == '|' ? " " : c, 1);
    lf_text_add(&run->out, "'\n");
}

/* The actions that begin the command's usage lines, and the rules that `heuristic` takes. */
static void add_operands(cli *run, const lf_command *command)
{
    const lf_list forms = cli_split_lines(run, command->usage);
    lf_list words = {0};
    for (size_t i = 0; i < forms.count; i++) {
        const char *form = forms.items[i];
        const char *action = lf_arena_substring(run->arena, form, *form == '-' ? 0 : strspn(form, LOWER_CASE));
        if (*action)
            lf_list_push(run->arena, &words, action);
        if (*action && strstr(form, " DEVICE"))
            lf_text_printf(&run->out, "        [[ ${COMP_WORDS[2]} == %s ]] && words=DEVICES\n", action);
    }
    const lf_heuristic *rule;
    for (size_t i = 0; strcmp(command->name, "heuristic") == 0 && (rule = lf_heuristic_at(i)); i++)
        lf_list_push(run->arena, &words, rule->name);
    if (words.count > 0)
        lf_text_printf(&run->out, "        ((COMP_CWORD == 2)) && words='%s'\n",
                       lf_list_join(run->arena, &words, " ", " "));
}

static void add_command(cli *run, const lf_command *command)
{
    const lf_list groups = cli_flag_groups(run, command);
    lf_list names = {0};
    lf_text_printf(&run->out, "    *:%s)\n", command->name);
    add_operands(run, command);
    for (size_t i = 0; i < groups.count; i++) {
        const lf_list flags = lf_list_fields(run->arena, LF_ITEMS(lf_field, groups)[i]->fields);
        for (size_t k = 0; k < flags.count; k++) {
            lf_list_printf(run->arena, &names, "--%s", lf_setting_name(run->arena, flags.items[k]));
            add_choices(run, flags.items[k]);
        }
    }
    lf_text_printf(&run->out, "        flags='%s'\n        ;;\n", lf_list_join(run->arena, &names, " ", " "));
}

void cli_print_bash_completion(cli *run)
{
    lf_list names = {0};
    for (const lf_command *const *command = lf_commands; *command; command++)
        lf_list_push(run->arena, &names, (*command)->name);
    lf_text_add(&run->out, SCRIPT_START);
    lf_text_printf(&run->out, "    1:* | 2:help)\n        words='%s help' flags='--help --version'\n        ;;\n",
                   lf_list_join(run->arena, &names, " ", " "));
    for (const lf_command *const *command = lf_commands; *command; command++)
        add_command(run, *command);
    lf_text_add(&run->out, SCRIPT_END);
}
