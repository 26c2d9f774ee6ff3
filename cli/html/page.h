/*
 * A self-contained HTML page. Between its start and end, what terminal.h and table.h print becomes HTML too, so a page
 * is a command's text report with charts in it.
 */
#ifndef CLI_HTML_PAGE_H
#define CLI_HTML_PAGE_H

#include "cli/cli.h"

void html_begin(cli *run, const char *title);
void html_end(cli *run);
void html_heading(cli *run, const char *title);

/* Markup of our own. Users' text must go through html_text, or cli_put. */
#define html_markup(run, ...) lf_text_printf(&(run)->out, __VA_ARGS__)
/* Text, safe in an element or a quoted attribute. */
void html_text(cli *run, const char *text);
/* <tag>text</tag> */
void html_element(cli *run, const char *tag, const char *text);
/* <tag class="style" title="tooltip">text</tag>, without the title if that is NULL or says no more than the text. */
void html_styled(cli *run, const char *tag, const char *style, const char *text, const char *tooltip);

#endif
