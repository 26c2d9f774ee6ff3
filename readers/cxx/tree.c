#include "readers/cxx/tree.h"

#include <string.h>

#include "support/error.h"
#include "support/file.h"
#include "support/source.h"

lf_status lf_cxx_read(lf_arena *arena, lf_buffers buffers, const char *path, const char **text, lf_error *error)
{
    return lf_read_input(arena, buffers, path, LF_CXX_MAX_SIZE, text, NULL, error);
}

bool lf_cxx_quotable(const char *path)
{
    return !strpbrk(path, "\"\\\r\n");
}

static lf_cxx_file *add_file(lf_cxx_tree *tree, const char *name, const char *real_path, const char *text)
{
    const lf_cxx_file fresh = {.name = name,
                               .real_path = real_path,
                               .index = tree->files.count,
                               .text = text,
                               .outline = lf_outline_of(tree->arena, text, strlen(text))};
    lf_cxx_file *file = lf_list_add(tree->arena, &tree->files, &fresh, sizeof fresh);
    lf_map_put(tree->arena, &tree->by_path, name, strlen(name), file);
    if (real_path)
        lf_map_put(tree->arena, &tree->by_path, real_path, strlen(real_path), file);
    return file;
}

/* Whichever way the two spell the path; or NULL. */
static const lf_buffer *buffer_at(const lf_cxx_tree *tree, const char *path)
{
    const char *wanted = tree->buffers.count > 0 ? lf_absolute_path(tree->arena, path) : NULL;
    for (size_t i = 0; i < tree->buffers.count; i++) {
        const char *name = tree->buffers.items[i].name, *slash = strrchr(name, '/');
        if (lf_ends_with(wanted, slash ? slash : name) && strcmp(lf_absolute_path(tree->arena, name), wanted) == 0)
            return &tree->buffers.items[i];
    }
    return NULL;
}

static lf_cxx_file *open_header(lf_cxx_tree *tree, const char *path)
{
    const lf_buffer *buffer = buffer_at(tree, path);
    const char *real_path = buffer ? lf_absolute_path(tree->arena, path) : lf_real_path(tree->arena, path), *text;
    if (!real_path || !lf_cxx_quotable(path) || !lf_cxx_quotable(real_path) ||
        (!buffer && !lf_is_regular_file(real_path)))
        return NULL;
    lf_cxx_file *file = lf_map_get(&tree->by_path, real_path, strlen(real_path));
    if (file || tree->files.count >= LF_CXX_MAX_FILES ||
        lf_cxx_read(tree->arena, tree->buffers, buffer ? buffer->name : real_path, &text, NULL) != LF_OK)
        return file;
    file = add_file(tree, path, real_path, text);
    if (file && buffer)
        file->edited = lf_arena_copy(tree->arena, text, strlen(text) + 1);
    tree->has_buffer |= buffer != NULL;
    return file;
}

static lf_cxx_file *find_header(lf_cxx_tree *tree, const lf_cxx_file *from, const lf_cxx_include *include)
{
    const char *beside = lf_path_beside(tree->arena, from->name, include->name);
    if ((include->quoted || *include->name == '/') && (lf_is_file(beside) || buffer_at(tree, beside)))
        return open_header(tree, beside);
    for (size_t i = 0; i < tree->folders->count; i++) {
        const char *path = lf_arena_printf(tree->arena, "%s/%s", (const char *)tree->folders->items[i], include->name);
        if (lf_is_file(path) || buffer_at(tree, path))
            return open_header(tree, path);
    }
    return NULL;
}

/* False unless the token starts a header's name. */
static bool follow_name(lf_cxx_tree *tree, const lf_cxx_file *from, lf_cxx_token token, lf_cxx_include *include)
{
    if (token.kind == LF_CXX_END || !strchr("\"<", *token.text))
        return false;
    include->quoted = *token.text == '"';
    include->name = lf_arena_substring(tree->arena, token.text + 1, strcspn(token.text + 1, "\">\r\n"));
    include->file = find_header(tree, from, include);
    return true;
}

/* Of the files from `first` on, and of those that they add. */
static void read_includes(lf_cxx_tree *tree, size_t first)
{
    for (size_t f = first; f < tree->files.count; f++) {
        lf_cxx_file *file = tree->files.items[f];
        for (size_t i = 0; i < file->outline.directives.count; i++) {
            lf_cxx_include include = {.directive = *LF_ITEMS(lf_cxx_token, file->outline.directives)[i]};
            lf_cxx_lexer lexer = lf_cxx_start_within(include.directive);
            if (lf_cxx_accept(&lexer, "include") && follow_name(tree, file, lexer.token, &include))
                lf_list_add(tree->arena, &file->includes, &include, sizeof include);
        }
    }
}

lf_cxx_file *lf_cxx_add(lf_cxx_tree *tree, const char *name, const char *text)
{
    const size_t first = tree->files.count;
    lf_cxx_file *file = add_file(tree, name, lf_real_path(tree->arena, name), text);
    read_includes(tree, first);
    return file;
}

void lf_cxx_add_computed(lf_cxx_tree *tree)
{
    const size_t count = tree->files.count;
    lf_map users = {0}; /* by macro, a file that includes it */
    for (int defining = 0; defining <= 1; defining++) {
        for (size_t f = 0; f < count; f++) {
            const lf_cxx_file *file = tree->files.items[f];
            for (size_t i = 0; i < file->outline.directives.count; i++) {
                lf_cxx_lexer lexer = lf_cxx_start_within(*LF_ITEMS(lf_cxx_token, file->outline.directives)[i]);
                if (!lf_cxx_accept(&lexer, defining ? "define" : "include") || lexer.token.kind != LF_CXX_WORD)
                    continue;
                const lf_cxx_token macro = lf_cxx_take(&lexer);
                const lf_cxx_file *user = lf_map_get(&users, macro.text, macro.length);
                if (!defining)
                    lf_map_put(tree->arena, &users, macro.text, macro.length, file);
                else if (user)
                    follow_name(tree, user, lexer.token, &(lf_cxx_include){0});
            }
        }
    }
    read_includes(tree, count);
}

lf_cxx_file *lf_cxx_find(const lf_cxx_tree *tree, const char *name)
{
    lf_cxx_file *file = lf_map_get(&tree->by_path, name, strlen(name));
    const char *real_path = file ? NULL : lf_real_path(tree->arena, name);
    return real_path ? lf_map_get(&tree->by_path, real_path, strlen(real_path)) : file;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

void lf_cxx_blank(const lf_cxx_tree *tree, lf_cxx_file *file, size_t first, size_t end)
{
    if (!file->edited)
        file->edited = lf_arena_copy(tree->arena, file->text, strlen(file->text) + 1);
    if (!file->edited || first >= end)
        return;
    const lf_cxx_token start = file->outline.tokens[first], last = file->outline.tokens[end - 1];
    /* By the text and not by the outline, which hides some branches of conditionals. */
    lf_cxx_lexer lexer = lf_cxx_start(start.text, (size_t)(last.text + last.length - start.text));
    for (lf_cxx_token token; (token = lf_cxx_take(&lexer)).kind != LF_CXX_END;)
        for (size_t i = 0; token.kind != LF_CXX_DIRECTIVE && i < token.length; i++)
            if (!ends_line(token.text[i]))
                file->edited[(size_t)(token.text - file->text) + i] = ' ';
    file->edited[start.text - file->text] = ';';
}

/* For each file, whether the compiler must get a copy. */
static const bool *find_changes(lf_arena *arena, const lf_cxx_tree *tree)
{
    bool *changed = lf_arena_alloc(arena, tree->files.count, sizeof *changed);
    for (bool grown = changed != NULL; grown;) {
        grown = false;
        for (size_t f = tree->files.count; f-- > 0;) {
            const lf_cxx_file *file = tree->files.items[f];
            bool differs = file->edited != NULL;
            for (size_t i = 0; i < file->includes.count; i++) {
                const lf_cxx_include *include = file->includes.items[i];
                differs |= include->blanked || (include->file && changed[include->file->index]);
            }
            grown |= differs && !changed[f];
            changed[f] = differs;
        }
    }
    return changed;
}

/* A copy lies in another folder, so it names the project's headers in full. */
static void render(const lf_cxx_file *file, const char *folder, const bool *changed, lf_text *out)
{
    const char *text = file->edited ? file->edited : file->text;
    size_t done = 0;
    lf_text_printf(out, "#line 1 \"%s\"\n", file->name);
    for (size_t i = 0; i < file->includes.count; i++) {
        const lf_cxx_include *include = file->includes.items[i];
        const lf_cxx_token directive = include->directive;
        if (!include->blanked && !(include->file && include->file->real_path))
            continue;
        lf_text_append(out, text + done, (size_t)(directive.text - file->text) - done);
        if (include->file && changed[include->file->index])
            lf_text_printf(out, "#include \"%s/%zu.h\"", folder, include->file->index);
        else if (include->file)
            lf_text_printf(out, "#include \"%s\"", include->file->real_path);
        for (size_t c = 0; c < directive.length; c++)
            lf_text_append(out, directive.text + c, ends_line(directive.text[c]));
        done = (size_t)(directive.text - file->text) + directive.length;
    }
    lf_text_printf(out, "%s\n", text + done);
}

lf_status lf_cxx_write(lf_arena *arena, const lf_cxx_tree *tree, const char *folder, const lf_list *roots,
                       const char **text, lf_error *error)
{
    const bool *changed = find_changes(arena, tree);
    if (!changed)
        return lf_fail_memory(error);
    lf_text out = {0};
    lf_status status = LF_OK;
    for (size_t i = 0; i < tree->files.count && status == LF_OK; i++) {
        if (!changed[i])
            continue;
        render(tree->files.items[i], folder, changed, &out);
        status = lf_write_file(lf_arena_printf(arena, "%s/%zu.h", folder, i), out.data, out.length, error);
        lf_text_clear(&out);
    }
    for (size_t i = 0; i < roots->count; i++)
        render(roots->items[i], folder, changed, &out);
    *text = lf_arena_string(arena, lf_text_string(&out));
    status = out.failed ? lf_fail_memory(error) : status;
    lf_text_free(&out);
    return status;
}
