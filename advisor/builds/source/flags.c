#include "advisor/builds/source/flags.h"

#include <string.h>

#include "support/error.h"
#include "support/file.h"

typedef enum meaning {
    FOLDER,
    DEFINE,
    UNDEFINE,
    INCLUDE,
    STANDARD,
    TARGET,
    SWITCH,  /* passed on */
    SETTING, /* passed on with its value */
    FOR_PTXAS,
    FOR_HOST, /* its value is flags, of which those for the preprocessor count */
    IGNORED   /* listed only because its value could pass for a flag */
} meaning;

typedef struct known_flag {
    const char *spellings; /* with a space between each two */
    meaning meaning;
    const char *cuda, *hip; /* how to pass it on, or NULL */
} known_flag;

static const known_flag known_flags[] = {
    {"-I --include-path -isystem --system-include -iquote -idirafter", FOLDER, NULL, NULL},
    {"-D --define-macro", DEFINE, NULL, NULL},
    {"-U --undefine-macro", UNDEFINE, NULL, NULL},
    {"-include --pre-include", INCLUDE, NULL, NULL},
    {"-std --std", STANDARD, "-std", "-std"},
    {"-arch --gpu-architecture -gencode --generate-code --cuda-gpu-arch", TARGET, NULL, NULL},
    {"--use_fast_math -use_fast_math", SWITCH, "--use_fast_math", NULL},
    {"-ffast-math", SWITCH, "--use_fast_math", "-ffast-math"},
    {"-munsafe-fp-atomics", SWITCH, NULL, "-munsafe-fp-atomics"},
    {"-mwavefrontsize64", SWITCH, NULL, "-mwavefrontsize64"},
    {"-mcumode", SWITCH, NULL, "-mcumode"},
    {"-fgpu-flush-denormals-to-zero", SWITCH, "--ftz=true", "-fgpu-flush-denormals-to-zero"},
    {"--restrict -restrict", SWITCH, "--restrict", NULL},
    {"--extra-device-vectorization -extra-device-vectorization", SWITCH, "--extra-device-vectorization", NULL},
    {"-dc --device-c", SWITCH, "--relocatable-device-code=true", NULL},
    {"-rdc --relocatable-device-code", SETTING, "--relocatable-device-code", NULL},
    {"-maxrregcount --maxrregcount", SETTING, "--maxrregcount", NULL},
    {"-ftz --ftz", SETTING, "--ftz", NULL},
    {"-fmad --fmad", SETTING, "--fmad", NULL},
    {"-prec-div --prec-div", SETTING, "--prec-div", NULL},
    {"-prec-sqrt --prec-sqrt", SETTING, "--prec-sqrt", NULL},
    {"--gpu-max-threads-per-block", SETTING, NULL, "--gpu-max-threads-per-block"},
    {"-Xptxas --ptxas-options", FOR_PTXAS, NULL, NULL},
    {"-Xcompiler --compiler-options", FOR_HOST, NULL, NULL},
    {"-o -MF -MT -Xlinker -Xnvlink -Xcudafe -Xfatbin -Xclang -Xarch_host -mllvm -include-pch", IGNORED, NULL, NULL},
};

/* Those of ptxas's own that change the code, each as far as its value. */
static const char *const ptxas_prefixes[] = {
    "-O", "--opt-level=", "-maxrregcount=", "--maxrregcount=", "-dlcm=", "--def-load-cache="};

typedef struct flag {
    const known_flag *known; /* or NULL */
    const char *value;
} flag;

/* Takes a flag with its value, which may be the next word, follow "=", or be joined to a flag such as -I. */
static flag take_flag(const lf_list *words, size_t *at)
{
    const char *word = words->items[(*at)++];
    for (const known_flag *known = known_flags; known < known_flags + LF_COUNT(known_flags); known++) {
        for (const char *spelling = known->spellings; *spelling; spelling += *spelling == ' ') {
            const size_t length = strcspn(spelling, " ");
            const char *rest = strncmp(word, spelling, length) == 0 ? word + length : NULL;
            const bool joins = known->meaning <= UNDEFINE && spelling[1] != '-';
            spelling += length;
            if (rest && !*rest)
                return (flag){known, known->meaning != SWITCH && *at < words->count ? words->items[(*at)++] : ""};
            if (rest && known->meaning != SWITCH && (*rest == '=' || joins))
                return (flag){known, rest + (*rest == '=')};
        }
    }
    return (flag){NULL, ""};
}

static bool is_name(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!lf_is_word(text[i]))
            return false;
    return length > 0 && !lf_is_digit(*text);
}

const char *lf_define_directive(lf_arena *arena, const char *define)
{
    const size_t length = strcspn(define, "=");
    if (!is_name(define, strcspn(define, "=(")) || strpbrk(define, "\r\n") || lf_ends_with(define, "\\"))
        return NULL;
    return lf_arena_printf(arena, "#define %.*s %s", (int)length, define, define[length] ? define + length + 1 : "1");
}

static const char *directive_of(lf_arena *arena, flag f)
{
    if (f.known->meaning == DEFINE)
        return lf_define_directive(arena, f.value);
    return is_name(f.value, strlen(f.value)) ? lf_arena_printf(arena, "#undef %s", f.value) : NULL;
}

/* nvcc hands its options to a shell. */
static bool is_plain(const char *value)
{
    for (const char *c = value; *c; c++)
        if (!lf_is_word(*c) && !strchr("+-=", *c))
            return false;
    return *value != '\0';
}

typedef struct sorter {
    lf_arena *arena;
    const lf_compile_command *command;
    const char *values[LF_COUNT(known_flags)];
    lf_project_flags *flags;
    lf_error *error;
} sorter;

static lf_list split_list(lf_arena *arena, const char *value)
{
    lf_list parts = {0}, words = {0};
    lf_list_split(arena, &parts, value, ',');
    for (size_t i = 0; i < parts.count; i++)
        lf_list_split(arena, &words, parts.items[i], ' ');
    return words;
}

static void take_targets(sorter *s, const char *value)
{
    for (const char *at = value; (at = strchr(at, '_')); at++) {
        const size_t digits = strspn(at + 1, "0123456789");
        if (digits > 0 && at[1 + digits] == 'a')
            lf_list_printf(s->arena, &s->flags->specific_targets, "sm_%.*sa", (int)digits, at + 1);
    }
}

static void take_ptxas_flags(sorter *s, const char *value)
{
    const lf_list words = split_list(s->arena, value);
    for (size_t w = 0; w < words.count; w++)
        for (size_t i = 0; i < LF_COUNT(ptxas_prefixes); i++)
            if (lf_after_prefix(words.items[w], ptxas_prefixes[i]) && is_plain(words.items[w]))
                lf_list_printf(s->arena, &s->flags->cuda_options, "--ptxas-options=%s", (const char *)words.items[w]);
}

/* Whether it is a buffer, or a folder with one. */
static bool is_in_memory(const sorter *s, const char *path)
{
    const lf_buffers buffers = s->command->buffers;
    const char *wanted = buffers.count > 0 ? lf_absolute_path(s->arena, path) : NULL;
    for (size_t i = 0; i < buffers.count; i++) {
        const char *rest = lf_after_prefix(lf_absolute_path(s->arena, buffers.items[i].name), wanted);
        if (rest && (!*rest || *rest == '/'))
            return true;
    }
    return false;
}

/* nvcc takes several, between commas. */
static void take_paths(sorter *s, flag f)
{
    lf_list paths = {0};
    lf_list_split(s->arena, &paths, f.value, ',');
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = lf_command_path(s->arena, s->command, paths.items[i]);
        if (f.known->meaning == INCLUDE)
            lf_list_push(s->arena, &s->flags->includes,
                         lf_is_file(path) || is_in_memory(s, path) ? path : paths.items[i]);
        else if (lf_is_folder(path) || is_in_memory(s, path))
            lf_list_push(s->arena, &s->flags->folders, path);
    }
}

static lf_status refuse(const sorter *s, flag f)
{
    return lf_fail_at(s->error, s->command->database, s->command->line, "\"%.80s\" is no value for %.*s", f.value,
                      (int)strcspn(f.known->spellings, " "), f.known->spellings);
}

static lf_status take_macro(sorter *s, flag f)
{
    const char *directive = directive_of(s->arena, f);
    /* nvcc has read the C++ library's configuration before it comes to the directives. */
    if (directive && !lf_after_prefix(f.value, "_GLIBCXX"))
        lf_list_push(s->arena, &s->flags->directives, directive);
    return directive ? LF_OK : refuse(s, f);
}

static lf_status sort_words(sorter *s, const lf_list *words, bool for_host)
{
    for (size_t at = 0; at < words->count;) {
        const flag f = take_flag(words, &at);
        const meaning m = f.known && (!for_host || f.known->meaning <= INCLUDE) ? f.known->meaning : IGNORED;
        if (m == FOLDER || m == INCLUDE) {
            take_paths(s, f);
        } else if (m == DEFINE || m == UNDEFINE) {
            LF_TRY(take_macro(s, f));
        } else if (m == TARGET) {
            take_targets(s, f.value);
        } else if (m == FOR_PTXAS) {
            take_ptxas_flags(s, f.value);
        } else if (m == FOR_HOST) {
            const lf_list inner = split_list(s->arena, f.value);
            LF_TRY(sort_words(s, &inner, true));
        } else if (m != IGNORED) {
            if (m != SWITCH && !is_plain(f.value))
                return refuse(s, f);
            s->values[f.known - known_flags] = f.value;
        }
    }
    return LF_OK;
}

static void pass_on(lf_arena *arena, lf_list *options, const char *spelling, const char *value)
{
    if (spelling)
        lf_list_printf(arena, options, "%s%s%s", spelling, *value ? "=" : "", value);
}

lf_status lf_read_project_flags(lf_arena *arena, const lf_compile_command *command, const lf_list *overriding,
                                lf_project_flags *flags, lf_error *error)
{
    sorter s = {.arena = arena, .command = command, .flags = flags, .error = error};
    *flags = (lf_project_flags){0};
    LF_TRY(sort_words(&s, &command->words, false));
    for (size_t at = 0; at < overriding->count;) {
        const flag f = take_flag(overriding, &at);
        if (f.known)
            s.values[f.known - known_flags] = NULL;
    }
    for (size_t i = 0; i < LF_COUNT(known_flags); i++) {
        const char *value = s.values[i];
        if (!value)
            continue;
        if (known_flags[i].meaning == STANDARD && lf_after_prefix(value, "gnu"))
            value = lf_arena_printf(arena, "c%s", value + strlen("gnu"));
        pass_on(arena, &flags->cuda_options, known_flags[i].cuda, value);
        pass_on(arena, &flags->hip_options, known_flags[i].hip, value);
    }
    return LF_OK;
}

void lf_add_user_flags(lf_arena *arena, const lf_list *given, lf_project_flags *flags)
{
    for (size_t at = 0; at < given->count;) {
        const size_t first = at;
        const flag f = take_flag(given, &at);
        const meaning m = f.known ? f.known->meaning : IGNORED;
        const char *directive = m == DEFINE || m == UNDEFINE ? directive_of(arena, f) : NULL;
        if (directive) {
            lf_list_push(arena, &flags->directives, directive);
        } else if (m == FOLDER) {
            lf_list_split(arena, &flags->folders, f.value, ',');
        } else {
            for (size_t i = first; i < at; i++) {
                lf_list_push(arena, &flags->cuda_options, given->items[i]);
                lf_list_push(arena, &flags->hip_options, given->items[i]);
            }
        }
    }
}

lf_list lf_ptxas_options(lf_arena *arena, const lf_list *cuda_options)
{
    lf_list options = {0};
    for (size_t at = 0; at < cuda_options->count;) {
        const flag f = take_flag(cuda_options, &at);
        const char *name = f.known && f.known->cuda ? f.known->cuda : "";
        const lf_list words = f.known && f.known->meaning == FOR_PTXAS ? split_list(arena, f.value) : (lf_list){0};
        for (size_t i = 0; i < words.count; i++)
            lf_list_push(arena, &options, words.items[i]);
        if (strcmp(name, "--maxrregcount") == 0 || strcmp(name, "--fmad") == 0)
            pass_on(arena, &options, name, f.value);
        else if (lf_after_prefix(name, "--relocatable-device-code") && strcmp(f.value, "false") != 0)
            lf_list_push(arena, &options, "--compile-only");
    }
    return options;
}
