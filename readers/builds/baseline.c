#include "readers/builds/baseline.h"

#include <string.h>

#include "support/error.h"
#include "support/json_reader.h"
#include "support/number.h"

/* A kernel with all its members in one place. */
typedef struct saved {
    lf_kernel_record record;
    const char *arch, *vendor, *path;
    const char *built_for; /* the targets of its module, which decide whether a device loads this one */
} saved;

typedef enum type {
    TEXT,
    NUMBER,
    FLAG,
    SHAPE
} type;

typedef enum presence {
    ALWAYS,
    ON_NVIDIA,
    ON_AMD,
    FROM_DESCRIPTOR, /* on AMD, but null for a log, which shows none */
    IF_PADDED
} presence;

typedef struct field {
    const char *key;
    type kind;
    presence when;
    size_t offset;
} field;

#define BUILT(kind, member, when)                                                                                      \
    {                                                                                                                  \
#member, kind, when, offsetof(saved, record.built.member)                                                      \
    }
#define KERNEL(kind, member, when)                                                                                     \
    {                                                                                                                  \
#member, kind, when, offsetof(saved, record.kernel.member)                                                     \
    }
static const field fields[] = {
    BUILT(TEXT, symbol, ALWAYS),
    BUILT(TEXT, name, ALWAYS),
    {"arch", TEXT, ALWAYS, offsetof(saved, arch)},
    {"built_for", TEXT, ALWAYS, offsetof(saved, built_for)},
    {"vendor", TEXT, ALWAYS, offsetof(saved, vendor)},
    {"path", TEXT, ALWAYS, offsetof(saved, path)},
    BUILT(NUMBER, regs, ALWAYS),
    KERNEL(NUMBER, static_smem, ALWAYS),
    BUILT(NUMBER, dynamic_smem, ALWAYS),
    BUILT(NUMBER, stack, ALWAYS),
    BUILT(FLAG, dynamic_stack, ALWAYS),
    KERNEL(NUMBER, launch_bounds, ALWAYS),
    KERNEL(NUMBER, barriers, ALWAYS),
    KERNEL(SHAPE, required_block, ALWAYS),

    BUILT(SHAPE, required_cluster, ON_NVIDIA),
    BUILT(NUMBER, spill_stores, ON_NVIDIA),
    BUILT(NUMBER, spill_loads, ON_NVIDIA),
    BUILT(NUMBER, spill_instructions, ON_NVIDIA),
    BUILT(FLAG, unlinked, ON_NVIDIA),

    BUILT(NUMBER, agprs, ON_AMD),
    BUILT(NUMBER, sgprs, ON_AMD),
    KERNEL(NUMBER, wave_size, ON_AMD),
    KERNEL(FLAG, cu_mode, FROM_DESCRIPTOR),
    BUILT(NUMBER, spilled_vgprs, ON_AMD),
    BUILT(NUMBER, spilled_sgprs, ON_AMD),
    BUILT(TEXT, source_file, ON_AMD),
    BUILT(NUMBER, source_line, ON_AMD),
    BUILT(FLAG, padded, FROM_DESCRIPTOR),

    {"allocated_regs", NUMBER, IF_PADDED, offsetof(saved, record.kernel.regs)},
    {"allocated_agprs", NUMBER, IF_PADDED, offsetof(saved, record.kernel.agprs)},
    {"allocated_sgprs", NUMBER, IF_PADDED, offsetof(saved, record.kernel.sgprs)},
};

static void write_field(lf_json *json, const field *f, const saved *kernel)
{
    const void *value = (const char *)kernel + f->offset;
    if (f->when == FROM_DESCRIPTOR && !lf_known(kernel->record.kernel.wave_size))
        lf_json_null(json, f->key);
    else if (f->kind == TEXT)
        lf_json_string(json, f->key, *(const char *const *)value);
    else if (f->kind == NUMBER)
        lf_json_integer(json, f->key, *(const int64_t *)value);
    else if (f->kind == FLAG)
        lf_json_bool(json, f->key, *(const bool *)value);
    else
        lf_json_shape(json, f->key, *(const lf_dim3 *)value);
}

void lf_write_baseline_kernel(lf_json *json, const lf_built_kernel *kernel)
{
    const lf_module *module = kernel->module;
    lf_text targets = {0};
    for (size_t i = 0; i < module->target_count; i++) {
        if (module->targets[i]->arch && module->targets[i]->code != LF_CODE_IR) {
            lf_text_add(&targets, targets.length > 0 ? " " : "");
            lf_text_add(&targets, module->targets[i]->arch);
        }
    }
    const bool amd = module->vendor == LF_VENDOR_AMD;
    const saved whole = {
        {*kernel, *kernel->kernel}, kernel->target->arch, amd ? "amd" : "nvidia", module->path, targets.data};
    const bool written[] = {
        [ALWAYS] = true, [ON_NVIDIA] = !amd, [ON_AMD] = amd, [FROM_DESCRIPTOR] = amd, [IF_PADDED] = kernel->padded};
    for (size_t i = 0; i < LF_COUNT(fields); i++)
        if (written[fields[i].when])
            write_field(json, &fields[i], &whole);
    json->out->failed |= targets.failed;
    lf_text_free(&targets);
}

typedef struct reader {
    lf_build *build;
    const char *path;
    lf_error *error;
    lf_json_reader json;
    lf_json_key field_keys[LF_COUNT(fields) + 1];
    lf_kernel_record blank;
    lf_text scratch;
    lf_map by_symbol, by_targets; /* modules */
    bool versioned;
} reader;

/* Where the JSON itself has gone wrong, lf_json_finish has the better explanation. */
#define REFUSE(r, ...) ((r)->json.stopped ? LF_OK : lf_fail_at((r)->error, (r)->path, (r)->json.line, __VA_ARGS__))

/* The next value as it is written. */
static const char *read_literal(reader *r)
{
    lf_json_read_compact(&r->json, &r->scratch);
    return lf_text_string(&r->scratch);
}

static bool read_shape(reader *r, lf_dim3 *shape)
{
    int64_t axes[3] = {0};
    size_t count = 0;
    lf_json_enter_array(&r->json);
    while (lf_json_element(&r->json))
        if (count == LF_COUNT(axes) || !lf_parse_count(read_literal(r), &axes[count++]))
            return false;
    *shape = (lf_dim3){axes[0], axes[1], axes[2]};
    return count == LF_COUNT(axes);
}

/* False for a value of another type. A null leaves `value` as it is. */
static bool read_value(reader *r, type kind, void *value)
{
    const char start = lf_json_peek(&r->json);
    if (kind == SHAPE && start == '[')
        return read_shape(r, value);
    if (kind == TEXT && start == '"') {
        *(const char **)value = lf_json_read_copy(&r->json, r->build->arena);
        return true;
    }
    const char *word = read_literal(r);
    if (kind == FLAG && (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)) {
        *(bool *)value = start == 't';
        return true;
    }
    return strcmp(word, "null") == 0 || (kind == NUMBER && lf_parse_count(word, value));
}

/* Fat binaries with one path and the same targets give a device the same choice, so one module serves for them all. */
static lf_open_module *module_of(reader *r, const saved *kernel, lf_vendor vendor)
{
    lf_build *build = r->build;
    lf_text *key = &r->scratch;
    lf_text_clear(key);
    lf_text_printf(key, "%d %s\n%s", vendor, kernel->built_for, kernel->path);
    lf_open_module *module = lf_map_get(&r->by_targets, lf_text_string(key), key->length);
    if (module)
        return module;
    module = lf_build_module(build, kernel->path, vendor);
    lf_map_put(build->arena, &r->by_targets, lf_text_string(key), key->length, module);
    for (const char *at = kernel->built_for; *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        const char *arch = lf_arena_substring(build->arena, at, strcspn(at, " "));
        if (!lf_build_target(build, module, arch, lf_after_prefix(arch, "compute_") ? LF_CODE_PTX : LF_CODE_MACHINE))
            break;
    }
    return module;
}

static void add_kernel(reader *r, const saved *kernel, lf_code_kind code)
{
    lf_build *build = r->build;
    lf_kernel_record *record = lf_build_record(build, kernel->record.built.symbol);
    if (!record)
        return;
    /* The name is made again, so that it compares equal with one from a binary even if the demangler has changed. */
    const lf_built_kernel fresh = record->built;
    *record = kernel->record;
    record->built.symbol = fresh.symbol;
    record->built.name = fresh.name;
    record->built.kernel = &record->kernel;
    record->kernel.opt_in = lf_known(record->built.dynamic_smem);

    const bool amd = kernel->vendor ? strcmp(kernel->vendor, "amd") == 0 : kernel->arch && kernel->arch[0] == 'g';
    const lf_vendor vendor = amd ? LF_VENDOR_AMD : LF_VENDOR_NVIDIA;
    lf_open_module *module = kernel->built_for ? module_of(r, kernel, vendor) : NULL;
    if (module)
        lf_build_add(build, record, &module->module, lf_build_target(build, module, kernel->arch, code));
    else
        lf_build_add_by_symbol(build, &r->by_symbol, record, kernel->path, vendor, &(lf_target){kernel->arch, code});
}

static lf_status read_kernel(reader *r, lf_code_kind code)
{
    static const char *const expected[] = {
        [TEXT] = "text", [NUMBER] = "a whole number", [FLAG] = "true or false", [SHAPE] = "three whole numbers"};
    saved kernel = {.record = r->blank};
    bool has_symbol = false;
    const bool is_object = lf_json_enter_object(&r->json);
    for (int index; is_object && (index = lf_json_member(&r->json, r->field_keys)) != LF_JSON_END;) {
        const field *f = &fields[index];
        if (!read_value(r, f->kind, (char *)&kernel + f->offset))
            return REFUSE(r, "\"%s\" must be %s, or null", f->key, expected[f->kind]);
        has_symbol |= strcmp(f->key, "symbol") == 0;
    }
    if (!has_symbol)
        return REFUSE(r, "has a kernel without a \"symbol\", so it is not the JSON of {command:inspect}");
    kernel.path = kernel.path ? kernel.path : r->path;
    add_kernel(r, &kernel, code);
    return LF_OK;
}

static bool next_element(reader *r)
{
    return !lf_arena_failed(r->build->arena) && lf_json_element(&r->json);
}

static lf_status read_filter(reader *r)
{
    static const lf_json_key keys[] = {LF_JSON_KEY("by"), LF_JSON_KEY("values"), {0}};
    lf_arena *arena = r->build->arena;
    const char *by = NULL;
    lf_list values = {0};
    bool sound = lf_json_enter_object(&r->json);
    for (int index; sound && (index = lf_json_member(&r->json, keys)) != LF_JSON_END;) {
        if (index == 0)
            by = lf_json_read_copy(&r->json, arena);
        else
            for (sound = lf_json_enter_array(&r->json); sound && next_element(r);) {
                sound = lf_json_peek(&r->json) == '"';
                const char *value = lf_json_read_copy(&r->json, arena);
                lf_list_push(arena, &values, value ? value : "");
            }
    }
    if (!sound || !by)
        return REFUSE(r, "a filter must have the text \"by\", and a list of texts as its \"values\"");
    const lf_kernel_filter filter = {by, LF_ITEMS(char, values), values.count};
    lf_list_add(arena, &r->build->filters, &filter, sizeof filter);
    return LF_OK;
}

static lf_status read_problem(reader *r)
{
    lf_json_read_string(&r->json, &r->scratch);
    lf_build_problem(r->build, r->path, "was saved from damaged input: %.500s", lf_text_string(&r->scratch));
    return LF_OK;
}

static lf_status read_version(reader *r)
{
    const char *text = read_literal(r);
    int64_t version;
    r->versioned = true;
    if (lf_parse_count(text, &version) && version == LF_BASELINE_VERSION)
        return LF_OK;
    return REFUSE(r, "is a baseline of version %.20s, and this release reads %d", text, LF_BASELINE_VERSION);
}

static lf_status read_document(reader *r)
{
    enum {
        SCHEMA,
        BASELINE,
        FILTERS,
        PROBLEMS,
        KERNELS
    };
    static const lf_json_key keys[] = {LF_JSON_KEY("schema"),
                                       LF_JSON_KEY("baseline"),
                                       LF_JSON_KEY("filters"),
                                       LF_JSON_KEY("problems"),
                                       LF_JSON_KEY("kernels"),
                                       LF_JSON_KEY("ptx_kernels"),
                                       {0}};
    lf_json_enter_object(&r->json);
    for (int key; (key = lf_json_member(&r->json, keys)) != LF_JSON_END;) {
        if (key == SCHEMA || key == BASELINE) {
            LF_TRY(read_version(r));
            continue;
        }
        if (!lf_json_enter_array(&r->json))
            return REFUSE(r, "\"%s\" must be a list", keys[key].text);
        while (next_element(r))
            LF_TRY(key == FILTERS    ? read_filter(r)
                   : key == PROBLEMS ? read_problem(r)
                                     : read_kernel(r, key == KERNELS ? LF_CODE_MACHINE : LF_CODE_PTX));
        if (lf_arena_failed(r->build->arena) || r->scratch.failed)
            return lf_fail_memory(r->error);
    }
    return LF_OK;
}

bool lf_is_baseline(const char *head, size_t length)
{
    const char *start = head + strspn(head, " \t\r\n");
    return length > 0 && *start == '{' && start[1 + strspn(start + 1, " \t\r\n")] == '"';
}

lf_status lf_read_baseline(lf_build *build, lf_source *source, const char *path, lf_error *error)
{
    const lf_kernel_record *blank = lf_blank_record(build->arena);
    if (!blank)
        return lf_fail_memory(error);
    reader r = {.build = build, .path = path, .error = error, .json = lf_json_start(source), .blank = *blank};
    for (size_t i = 0; i < LF_COUNT(fields); i++)
        r.field_keys[i] = (lf_json_key){fields[i].key, strlen(fields[i].key)};
    bool cut_off = false;
    const lf_status status = lf_json_finish(&r.json, read_document(&r), &cut_off, error);
    lf_text_free(&r.scratch);
    LF_TRY(status);
    LF_TRY(lf_source_status(source, error));
    if (cut_off)
        return lf_fail_at(error, path, r.json.line, "the JSON is cut off");
    return r.versioned ? LF_OK : lf_fail_at(error, path, LF_UNKNOWN, "is not the JSON of {command:inspect}");
}
