#include "devices/names.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "support/text.h"

static const char DIGITS[] = "0123456789";

/* What may follow a target's number, with the endings of TORCH_CUDA_ARCH_LIST and CMAKE_CUDA_ARCHITECTURES. */
static bool is_target_ending(const char *rest)
{
    static const char *const endings[] = {"", "+ptx", "-real", "-virtual"};
    rest += lf_lower(*rest) == 'a' || lf_lower(*rest) == 'f';
    for (size_t i = 0; i < LF_COUNT(endings); i++)
        if (strncasecmp(rest, endings[i], strlen(endings[i])) == 0 && !*lf_skip_spaces(rest + strlen(endings[i])))
            return true;
    return false;
}

static bool is_compute_capability(const char *name)
{
    const size_t major = strspn(name, DIGITS);
    return major >= 1 && major <= 2 && name[major] == '.' && lf_is_digit(name[major + 1]) &&
           is_target_ending(name + major + 2);
}

static bool is_target_number(const char *name)
{
    const size_t digits = strspn(name, DIGITS);
    return digits >= 2 && digits <= 3 && is_target_ending(name + digits);
}

static const char *without_vendor(const char *key)
{
    static const char *const prefixes[] = {"nvidia", "amd", "geforce", "tesla", "quadro", "instinct", "radeon", "tm"};
    for (size_t i = 0; i < LF_COUNT(prefixes); i++) {
        const char *rest = lf_after_prefix(key, prefixes[i]);
        if (rest && *rest)
            return without_vendor(rest);
    }
    return key;
}

/* The digits of "sm90", "compute90" or "cc90" with whatever follows them, or NULL. */
static const char *cuda_target(const char *key)
{
    static const char *const prefixes[] = {"sm", "compute", "cc"};
    for (size_t i = 0; i < LF_COUNT(prefixes); i++) {
        const char *rest = lf_after_prefix(key, prefixes[i]);
        if (rest && lf_is_digit(*rest))
            return rest;
    }
    return NULL;
}

lf_name_key lf_name_key_of(const char *name)
{
    name = lf_skip_spaces(name);
    const bool capability = is_compute_capability(name);
    char plain[sizeof(lf_name_key) - 2] = "";
    size_t length = 0;
    for (const char *c = name; *c && length + 1 < sizeof plain; c++) {
        if ((*c == ':' && strstr(plain, "gfx")) ||
            (strchr("+-", *c) && is_target_ending(c) && (capability || cuda_target(plain))))
            break;
        /* Other scripts' letters are kept as they are. */
        if (lf_is_alnum(*c) || (unsigned char)*c >= 0x80)
            plain[length++] = lf_lower(*c);
    }

    lf_name_key key;
    const char *bare = without_vendor(plain);
    const char *target = capability ? plain : cuda_target(bare);
    snprintf(key.text, sizeof key.text, "%s%s", target ? "sm" : "", target ? target : bare);
    /* A family target such as sm_120f has the limits of the plain one. */
    if (target && lf_ends_with(key.text, "f"))
        key.text[strlen(key.text) - 1] = '\0';
    return key;
}

size_t lf_long_forms(const char *name, lf_name_key forms[LF_MOST_LONG_FORMS])
{
    name = lf_skip_spaces(name);
    const lf_name_key key = lf_name_key_of(name);
    const size_t digits = strspn(key.text, DIGITS);
    const char *series[LF_MOST_LONG_FORMS];
    size_t count = 0;
    /* Several series have a 4000 or a 6000, and the numbers of Teslas and Quadros are not those of GeForces. */
    if (digits >= 3 && !lf_after_prefix(key.text + 1, "000") && !strchr(name, '.') && !strcasestr(name, "tesla") &&
        !strcasestr(name, "quadro")) {
        const bool amd = strcasestr(name, "amd") || strcasestr(name, "radeon");
        if (!amd) {
            series[count++] = "rtx";
            series[count++] = "gtx";
        }
        if (!strcasestr(name, "nvidia") && !strcasestr(name, "geforce"))
            series[count++] = "rx";
    }
    char spelt[2 * sizeof key.text];
    for (size_t i = 0; i < count; i++) {
        snprintf(spelt, sizeof spelt, "%s%s", series[i], key.text);
        forms[i] = lf_name_key_of(spelt);
    }
    if (is_target_number(name)) {
        snprintf(spelt, sizeof spelt, "sm_%.100s", name);
        forms[count++] = lf_name_key_of(spelt);
    }
    if (strcmp(key.text, "90a") == 0)
        forms[count++] = lf_name_key_of("gfx90a");
    return count;
}

const char *lf_target_named(lf_arena *arena, const char *name)
{
    const lf_name_key key = lf_name_key_of(is_target_number(name) ? lf_arena_printf(arena, "sm_%s", name) : name);
    const char *number = cuda_target(key.text);
    if (!number || lf_after_prefix(name, "sm_") || lf_after_prefix(name, "compute") || strcmp(name, "90a") == 0 ||
        strpbrk(name, ",; "))
        return name;
    return lf_arena_printf(arena, "sm_%s%s", number, lf_ends_with(name, "f") ? "f" : "");
}

bool lf_names_architecture(const lf_name_key *key)
{
    const char *amd = lf_after_prefix(key->text, "gfx");
    return cuda_target(key->text) || (amd && lf_is_digit(*amd));
}
