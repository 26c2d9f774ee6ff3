#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/number.h"

enum {
    NARROWEST = 40,
    ITEM_COLUMN = 14
};

void cli_detect_terminal(cli *run)
{
    if (cli_format_is(run, "html")) {
        run->width = 0;
        return;
    }
    const bool terminal = !run->output_path && isatty(STDOUT_FILENO);
    const char *columns = getenv("COLUMNS");
    const char *no_colour = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    int64_t width = 0;
    if (!columns || !lf_parse_count(columns, &width) || width == 0)
        width = terminal ? (int64_t)cli_terminal_width(STDOUT_FILENO) : 0;
    run->width = width == 0 ? 0 : (size_t)lf_min(lf_max(width, NARROWEST), 1000);
    run->colour = terminal && !(no_colour && *no_colour) && !(kind && strcmp(kind, "dumb") == 0);
}

static void put_html(cli *run, cli_style style, const char *text, size_t length)
{
    static const char *const classes[] = {
        [CLI_BOLD] = "bold", [CLI_DIM] = "dim", [CLI_GOOD] = "good", [CLI_WARNING] = "warning", [CLI_BAD] = "bad",
    };
    if (style != CLI_PLAIN)
        lf_text_printf(&run->out, "<span class=\"%s\">", classes[style]);
    for (const char *end = text + length; text < end;) {
        const size_t plain = (size_t)lf_min((int64_t)strcspn(text, "<>&\"'"), end - text);
        lf_append_visibly(&run->out, text, plain);
        text += plain;
        if (text < end)
            lf_text_printf(&run->out, "&#%d;", *text++);
    }
    if (style != CLI_PLAIN)
        lf_text_add(&run->out, "</span>");
}

static void put_span(cli *run, cli_style style, const char *text, size_t length)
{
    static const char *const codes[] = {
        [CLI_BOLD] = "1", [CLI_DIM] = "2", [CLI_GOOD] = "1;32", [CLI_WARNING] = "1;33", [CLI_BAD] = "1;31",
    };
    if (cli_format_is(run, "html")) {
        put_html(run, style, text, length);
        return;
    }
    const bool styled = run->colour && style != CLI_PLAIN && length > 0;
    if (styled)
        lf_text_printf(&run->out, "\x1b[%sm", codes[style]);
    lf_append_visibly(&run->out, text, length);
    if (styled)
        lf_text_add(&run->out, "\x1b[0m");
}

/* Says whether the output is HTML, and then sees that a line is open. A line's parts are spans side by side. */
static bool open_html_line(cli *run)
{
    const bool html = cli_format_is(run, "html");
    if (html && !run->in_html_line)
        lf_text_add(&run->out, "<div class=\"line\"><span>");
    run->in_html_line = html;
    return html;
}

void cli_put_inline(cli *run, cli_style style, const char *text)
{
    put_span(run, style, text, strlen(text));
}

void cli_put(cli *run, cli_style style, const char *text)
{
    open_html_line(run);
    cli_put_inline(run, style, text);
}

void cli_lead_in(cli *run, const char *title)
{
    cli_put(run, CLI_BOLD, cli_string(run, "%s: ", run->width ? cli_shorten(run, title, run->width - 1) : title));
}

void cli_spaces(cli *run, size_t count)
{
    static const char spaces[] = "                                ";
    open_html_line(run);
    for (size_t some; count > 0; count -= some) {
        some = count < sizeof spaces ? count : sizeof spaces - 1;
        lf_text_append(&run->out, spaces, some);
    }
}

void cli_end_line(cli *run)
{
    lf_text *out = &run->out;
    while (out->length > 0 && out->data[out->length - 1] == ' ')
        out->length--;
    lf_text_add(out, open_html_line(run) ? "</span></div>\n" : "\n");
    run->in_html_line = false;
}

static bool output_ends_with(const cli *run, const char *suffix)
{
    const lf_text *out = &run->out;
    return out->length >= strlen(suffix) && strcmp(out->data + out->length - strlen(suffix), suffix) == 0;
}

void cli_gap(cli *run)
{
    const bool after_text = cli_format_is(run, "html") ? output_ends_with(run, "</span></div>\n") &&
                                                             !output_ends_with(run, "\"><span></span></div>\n")
                                                       : run->out.length > 0 && !output_ends_with(run, "\n\n");
    if (after_text)
        cli_end_line(run);
}

static size_t current_column(const cli *run)
{
    const char *text = lf_text_string(&run->out);
    const char *newline = memrchr(text, '\n', run->out.length);
    size_t column = 0;
    for (const char *at = newline ? newline + 1 : text; *at;) {
        const size_t length = strcspn(at, "\x1b");
        column += cli_span_width(at, length);
        at = strchrnul(at + length, 'm'); /* the end of our own colour code */
        at += *at != '\0';
    }
    return column;
}

void cli_flow(cli *run, cli_style style, size_t indent, const char *text)
{
    if (open_html_line(run)) {
        const size_t leading = strspn(text, " ");
        cli_spaces(run, leading);
        lf_text_add(&run->out, "</span><span class=\"flow\">");
        cli_put(run, style, text + leading);
        cli_end_line(run);
        return;
    }
    for (size_t column = current_column(run);; column = indent) {
        const size_t room = run->width == 0 ? SIZE_MAX : run->width > column ? run->width - column : 0;
        const bool word_waits = column > indent && cli_span_width(text, strcspn(text, " ")) > room;
        const size_t length = word_waits ? 0 : cli_line_length(text, room);
        put_span(run, style, text, length);
        cli_end_line(run);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        cli_spaces(run, indent);
    }
}

/* Declares `text`, formatted from the enclosing function's `format` and what follows it. */
#define FORMATTED(text)                                                                                                \
    va_list values;                                                                                                    \
    va_start(values, format);                                                                                          \
    const char *const text = lf_arena_vprintf(run->arena, format, values);                                             \
    va_end(values)

void cli_line(cli *run, const char *format, ...)
{
    FORMATTED(text);
    cli_put(run, CLI_PLAIN, text);
    cli_end_line(run);
}

void cli_paragraph(cli *run, cli_style style, const char *format, ...)
{
    FORMATTED(text);
    cli_flow(run, style, strspn(text, " "), text);
}

void cli_item(cli *run, const char *label, const char *format, ...)
{
    FORMATTED(text);
    if (cli_format_is(run, "html") && !run->in_html_line) {
        lf_text_add(&run->out, "<div class=\"line item\"><span>");
        run->in_html_line = true;
    }
    const size_t used = 2 + cli_text_width(label);
    cli_spaces(run, 2);
    cli_put(run, CLI_DIM, label);
    cli_spaces(run, used < ITEM_COLUMN ? ITEM_COLUMN - used : 1);
    cli_flow(run, CLI_PLAIN, ITEM_COLUMN, text);
}
