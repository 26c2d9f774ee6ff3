#include "model/heuristics/signatures.h"

#include <fnmatch.h>
#include <string.h>

#include "support/demangle.h"
#include "support/number.h"
#include "support/short_name.h"
#include "support/text.h"

enum {
    MAX_QUALIFIED_NAME = 400, /* the rest is not looked at */
    MAX_PATTERN = 80
};

lf_kernel_name lf_split_kernel_name(lf_arena *arena, const char *name)
{
    const char *bare = lf_bare_name(arena, lf_demangle(arena, name));
    const char *arguments = bare + strcspn(bare, "<");
    const int64_t length = lf_min(arguments - bare, MAX_QUALIFIED_NAME);
    return (lf_kernel_name){lf_arena_substring(arena, bare, (size_t)length), arguments};
}

bool lf_kernel_name_matches(const lf_kernel_name *name, const char *patterns)
{
    for (const char *at = patterns; at && *at; at = lf_skip_spaces(at + strcspn(at, " "))) {
        char glob[MAX_PATTERN];
        const size_t length = (size_t)lf_min((int64_t)strcspn(at, " "), MAX_PATTERN - 1);
        memcpy(glob, at, length);
        glob[length] = '\0';
        char *texts = glob;
        bool matches = fnmatch(strsep(&texts, "<"), name->qualified, 0) == 0;
        while (matches && texts)
            matches = strstr(name->arguments, strsep(&texts, "<"));
        if (matches)
            return true;
    }
    return false;
}

static int64_t number_in(const char *start, const char *end)
{
    const char *cast_end = *start == '(' ? memchr(start, ')', (size_t)(end - start)) : NULL;
    const char *equals = memchr(start, '=', (size_t)(end - start));
    int64_t value;
    const char *rest = lf_scan_digits(cast_end ? cast_end + 1 : equals ? equals + 1 : start, &value);
    return rest && rest + strspn(rest, "ul ") == end ? value : LF_UNKNOWN;
}

/* The argument's start, or NULL. */
static const char *find_argument(const char *arguments, int index, const char **end)
{
    const char *start = arguments;
    int depth = 0;
    for (const char *at = arguments; *at; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (depth > 1 || (depth == 1 && *at != ','))
            continue;
        *end = at;
        if (index-- == 0)
            return lf_skip_spaces(start + 1);
        if (depth < 1)
            break;
        start = at;
    }
    return NULL;
}

const char *lf_template_argument(lf_arena *arena, const char *arguments, int index)
{
    const char *end, *start = find_argument(arguments, index, &end);
    return start && start <= end ? lf_arena_substring(arena, start, (size_t)(end - start)) : NULL;
}

int64_t lf_template_number(const char *arguments, int index)
{
    const char *end, *start = find_argument(arguments, index, &end);
    return start && start <= end ? number_in(start, end) : LF_UNKNOWN;
}
