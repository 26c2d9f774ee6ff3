#include "cli/html/page.h"

#include "cli/terminal.h"
#include "support/embedded.h"

enum {
    STYLE,
    SCRIPT
};
extern const lf_embedded_file cli_page_assets[];

void html_text(cli *run, const char *text)
{
    cli_put_inline(run, CLI_PLAIN, text);
}

void html_element(cli *run, const char *tag, const char *text)
{
    html_markup(run, "<%s>", tag);
    html_text(run, text);
    html_markup(run, "</%s>\n", tag);
}

void html_styled(cli *run, const char *tag, const char *style, const char *text, const char *tooltip)
{
    html_markup(run, "<%s class=\"%s", tag, style);
    if (tooltip && !lf_same_text(text, tooltip)) {
        html_markup(run, "\" title=\"");
        html_text(run, tooltip);
    }
    html_markup(run, "\">");
    html_text(run, text);
    html_markup(run, "</%s>", tag);
}

void html_begin(cli *run, const char *title)
{
    html_markup(run, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<meta http-equiv=\"Content-Security-Policy\" "
                     "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    html_element(run, "title", title);
    html_markup(
        run, "<style>\n%s</style>\n<noscript><style>tr[hidden] { display: table-row !important; }</style></noscript>\n",
        cli_page_assets[STYLE].text);
    html_markup(run, "</head>\n<body>\n");
    html_element(run, "h1", title);
}

void html_heading(cli *run, const char *title)
{
    html_element(run, "h2", title);
}

void html_end(cli *run)
{
    html_markup(run, "<footer>launchfit %s</footer>\n<script>\n%s</script>\n</body>\n</html>\n", lf_version(),
                cli_page_assets[SCRIPT].text);
}
