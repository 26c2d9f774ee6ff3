#include "readers/cxx/compile_commands.h"

#include <libiberty/libiberty.h>
#include <string.h>

#include "support/error.h"
#include "support/file.h"
#include "support/json_reader.h"

#define DATABASE "compile_commands.json"

enum {
    MAX_OPTIONS_FILES = 64, /* in one command; they may name each other */
    MAX_OPTIONS_SIZE = 1 << 20
};

const char *lf_command_path(lf_arena *arena, const lf_compile_command *command, const char *path)
{
    const char *full = *path == '/' ? path : lf_arena_printf(arena, "%s/%s", command->directory, path);
    const char *real = lf_real_path(arena, full);
    return real ? real : full;
}

/* By a shell's rules for quotes, with nothing expanded. */
static void split_words(lf_arena *arena, const char *text, lf_list *words)
{
    char **split = buildargv(text);
    for (size_t i = 0; split && split[i]; i++)
        lf_list_push(arena, words, lf_arena_string(arena, split[i]));
    freeargv(split);
}

typedef struct expansion {
    lf_arena *arena;
    lf_compile_command *command;
    int files;
    lf_error *error;
} expansion;

/* The names after "@" or nvcc's --options-file, or NULL. */
static const char *options_files(const lf_list *words, size_t *at)
{
    const char *word = words->items[*at], *names;
    if ((lf_same_text(word, "--options-file") || lf_same_text(word, "-optf")) && *at + 1 < words->count)
        return words->items[++*at];
    if ((names = lf_after_prefix(word, "--options-file=")) || (names = lf_after_prefix(word, "-optf=")))
        return names;
    return lf_after_prefix(word, "@");
}

static lf_status expand(expansion *e, const lf_list *words)
{
    lf_compile_command *command = e->command;
    for (size_t i = 0; i < words->count; i++) {
        lf_list names = {0};
        lf_list_split(e->arena, &names, options_files(words, &i), ',');
        if (names.count == 0)
            lf_list_push(e->arena, &command->words, words->items[i]);
        for (size_t n = 0; n < names.count; n++) {
            const char *path = lf_command_path(e->arena, command, names.items[n]), *text;
            lf_list inner = {0};
            if (++e->files > MAX_OPTIONS_FILES)
                return lf_fail_at(e->error, command->database, command->line, "the command reads over %d options files",
                                  MAX_OPTIONS_FILES);
            if (!lf_find_buffer(command->buffers, path) && !lf_is_regular_file(path))
                return lf_fail_at(e->error, command->database, command->line,
                                  "the command's options file %.900s is missing", path);
            LF_TRY(lf_read_input(e->arena, command->buffers, path, MAX_OPTIONS_SIZE, &text, NULL, e->error));
            split_words(e->arena, text, &inner);
            LF_TRY(expand(e, &inner));
        }
    }
    return LF_OK;
}

typedef struct command_entry {
    int64_t line;
    const char *directory, *file, *command;
    lf_list arguments;
} command_entry;

static command_entry read_entry(lf_arena *arena, lf_json_reader *json)
{
    static const lf_json_key keys[] = {
        LF_JSON_KEY("directory"), LF_JSON_KEY("file"), LF_JSON_KEY("command"), LF_JSON_KEY("arguments"), {0}};
    command_entry e = {0};
    const char **const texts[] = {&e.directory, &e.file, &e.command};
    const bool object = lf_json_enter_object(json);
    e.line = json->line;
    for (int key; object && (key = lf_json_member(json, keys)) != LF_JSON_END;) {
        if ((size_t)key < LF_COUNT(texts)) {
            *texts[key] = lf_json_read_copy(json, arena);
        } else if (lf_json_enter_array(json)) {
            while (lf_json_element(json)) {
                const char *argument = lf_json_read_copy(json, arena);
                lf_list_push(arena, &e.arguments, argument ? argument : "");
            }
        }
    }
    return e;
}

typedef enum kinship {
    UNRELATED,
    NEIGHBOUR,
    SAME_STEM,
    SAME_FILE
} kinship;

static kinship kinship_of(lf_arena *arena, const char *listed, const char *file)
{
    if (strcmp(listed, file) == 0)
        return SAME_FILE;
    if ((!lf_ends_with(listed, ".cu") && !lf_ends_with(listed, ".hip")) ||
        strcmp(lf_path_beside(arena, listed, ""), lf_path_beside(arena, file, "")) != 0)
        return UNRELATED;
    return strcmp(lf_path_stem(arena, listed), lf_path_stem(arena, file)) == 0 ? SAME_STEM : NEIGHBOUR;
}

typedef struct command_search {
    lf_arena *arena;
    const char *database, *file;
    kinship best;
    lf_compile_command *command;
    lf_list words;
} command_search;

static lf_status consider_entry(command_search *s, lf_arena *scratch, lf_json_reader *json, lf_error *error)
{
    const command_entry e = read_entry(scratch, json);
    if (json->stopped || lf_arena_failed(scratch))
        return json->stopped ? LF_OK : lf_fail_memory(error);
    if (!e.file || (!e.command && e.arguments.count == 0))
        return lf_fail_at(error, s->database, e.line, "an entry needs \"file\", and \"command\" or \"arguments\"");
    const lf_compile_command place = {.directory =
                                          lf_path_beside(scratch, s->database, e.directory ? e.directory : ".")};
    const char *listed = lf_absolute_path(scratch, lf_command_path(scratch, &place, e.file));
    const kinship kin = kinship_of(scratch, listed, s->file);
    if (kin <= s->best)
        return LF_OK;
    s->best = kin;
    *s->command = (lf_compile_command){.database = s->database,
                                       .line = e.line,
                                       .directory = lf_arena_string(s->arena, place.directory),
                                       .file = lf_arena_string(s->arena, listed),
                                       .borrowed = kin != SAME_FILE};
    s->words.count = 0;
    for (size_t i = 0; i < e.arguments.count; i++)
        lf_list_push(s->arena, &s->words, lf_arena_string(s->arena, e.arguments.items[i]));
    if (e.arguments.count == 0)
        split_words(s->arena, e.command, &s->words);
    return LF_OK;
}

lf_status lf_read_compile_command(lf_arena *arena, lf_source *database, const char *file, lf_compile_command *command,
                                  lf_error *error)
{
    command_search s = {arena, lf_arena_string(arena, lf_source_name(database)), file, UNRELATED, command, {0}};
    lf_json_reader json = lf_json_start(database);
    lf_status status = LF_OK;
    bool cut_off = false;
    *command = (lf_compile_command){0};
    if (lf_json_peek(&json) != '[' || !lf_json_enter_array(&json))
        status = lf_fail_at(error, s.database, json.line, "a compilation database is a JSON array, and this is none");
    while (status == LF_OK && s.best != SAME_FILE && lf_json_element(&json)) {
        lf_arena *scratch = lf_arena_new();
        status = scratch ? consider_entry(&s, scratch, &json, error) : lf_fail_memory(error);
        lf_arena_free(scratch);
    }
    while (status == LF_OK && s.best == SAME_FILE && lf_json_element(&json))
        lf_json_skip(&json);
    const int64_t line = json.line;
    LF_TRY(lf_json_finish(&json, status, &cut_off, error));
    if (cut_off)
        return lf_fail_at(error, s.database, line, "is cut off");
    command->buffers = lf_source_buffers(database);
    return expand(&(expansion){arena, command, 0, error}, &s.words);
}

static lf_status read_database(lf_arena *arena, lf_buffers buffers, const char *path, const char *file,
                               lf_compile_command *command, lf_error *error)
{
    lf_source *source = NULL;
    LF_TRY(lf_open_input(buffers, path, &source, error));
    const lf_status status = lf_read_compile_command(arena, source, file, command, error);
    lf_source_close(source);
    return status;
}

/* That of the folder itself, then those of build folders such as build, build/debug and cmake-build-release. */
static void list_databases(lf_arena *arena, const char *folder, bool in_build, lf_list *paths)
{
    lf_list entries = {0};
    lf_list_printf(arena, paths, "%s" DATABASE, folder);
    lf_list_folder(arena, folder, &entries, NULL);
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        if (in_build)
            lf_list_printf(arena, paths, "%s/" DATABASE, path);
        else if (strcasestr(path + strlen(folder), "build"))
            list_databases(arena, lf_arena_printf(arena, "%s/", path), true, paths);
    }
}

static lf_status search_upwards(lf_arena *arena, lf_buffers buffers, const char *file, lf_compile_command *command,
                                lf_error *error)
{
    lf_list paths = {0};
    for (size_t length = strlen(file); length > 0; length--)
        if (file[length - 1] == '/')
            list_databases(arena, lf_arena_substring(arena, file, length), false, &paths);
    for (size_t i = 0; i < paths.count && !command->database; i++)
        if (lf_is_regular_file(paths.items[i]))
            LF_TRY(read_database(arena, buffers, paths.items[i], file, command, error));
    return LF_OK;
}

lf_status lf_find_compile_command(lf_arena *arena, lf_buffers buffers, const char *database, const char *file,
                                  lf_compile_command *command, lf_error *error)
{
    const char *real = lf_is_regular_file(file) ? lf_real_path(arena, file) : NULL;
    *command = (lf_compile_command){0};
    if (!database)
        return real ? search_upwards(arena, buffers, real, command, error) : LF_OK;
    if (lf_find_buffer(buffers, file))
        real = lf_absolute_path(arena, file);
    if (lf_input_is_folder(buffers, database))
        database = lf_arena_printf(arena, "%s%s" DATABASE, database, lf_ends_with(database, "/") ? "" : "/");
    LF_TRY(read_database(arena, buffers, database, real ? real : file, command, error));
    return command->database
               ? LF_OK
               : lf_fail_at(error, database, LF_UNKNOWN,
                            "has no entry for %.900s, nor for a CUDA or HIP file beside it", real ? real : file);
}
