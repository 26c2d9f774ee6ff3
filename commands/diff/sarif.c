/* For code scanning: SARIF 2.1.0, with a result for each error and warning. */
#include <string.h>

#include "commands/diff.h"
#include "support/short_name.h"

enum {
    NAME_WIDTH = 120
};

/* Braces, which every lambda's name has, mark a placeholder unless they are doubled. */
static void write_text(lf_json *json, const char *key, const char *text)
{
    lf_text escaped = {0};
    for (const char *at = text; *at; at++) {
        lf_text_append(&escaped, at, 1);
        if (*at == '{' || *at == '}')
            lf_text_append(&escaped, at, 1);
    }
    lf_json_object(json, key);
    lf_json_string(json, "text", lf_text_string(&escaped));
    lf_json_end_object(json);
    json->out->failed |= escaped.failed;
    lf_text_free(&escaped);
}

static void write_tool(lf_json *json)
{
    lf_json_object(json, "tool");
    lf_json_object(json, "driver");
    lf_json_string(json, "name", "launchfit");
    lf_json_string(json, "version", lf_version());
    lf_json_array(json, "rules");
    const lf_diff_check *check;
    for (size_t i = 0; (check = lf_diff_check_at(i)); i++) {
        if (check->severity == LF_SEVERITY_INFO)
            continue;
        lf_json_object(json, NULL);
        lf_json_string(json, "id", check->id);
        write_text(json, "shortDescription", check->meaning);
        lf_json_object(json, "defaultConfiguration");
        lf_json_string(json, "level", lf_severity_name(check->severity));
        lf_json_end_object(json);
        lf_json_end_object(json);
    }
    lf_json_end_array(json);
    lf_json_end_object(json);
    lf_json_end_object(json);
}

static void write_uri(lf_json *json, const char *path)
{
    lf_text uri = {0};
    lf_text_add(&uri, path[0] == '/' ? "file://" : "");
    for (const char *at = lf_after_prefix(path, "./") ? path + 2 : path; *at; at++)
        if (lf_is_alnum(*at) || strchr("/-._~", *at))
            lf_text_append(&uri, at, 1);
        else
            lf_text_printf(&uri, "%%%02X", (unsigned char)*at);
    lf_json_string(json, "uri", lf_text_string(&uri));
    json->out->failed |= uri.failed;
    lf_text_free(&uri);
}

/* Only clang's remarks name a source line. Any other result points at the new build, since viewers need a file. */
static void write_location(lf_json *json, const lf_built_kernel *kernel, const char *build)
{
    lf_json_object(json, NULL);
    lf_json_object(json, "physicalLocation");
    lf_json_object(json, "artifactLocation");
    write_uri(json, kernel->source_file ? kernel->source_file : build);
    lf_json_end_object(json);
    lf_json_object(json, "region");
    lf_json_integer(json, "startLine", lf_max(kernel->source_line, 1));
    lf_json_end_object(json);
    lf_json_end_object(json);
    lf_json_array(json, "logicalLocations");
    if (kernel->symbol) {
        lf_json_object(json, NULL);
        lf_json_string(json, "kind", "function");
        lf_json_string(json, "fullyQualifiedName", kernel->name);
        lf_json_string(json, "decoratedName", kernel->symbol);
        lf_json_end_object(json);
    }
    lf_json_end_array(json);
    lf_json_end_object(json);
}

static void write_result(lf_arena *arena, lf_json *json, const lf_kernel_change *change, const char *build)
{
    const char *name = change->kernel->name ? change->kernel->name : "(no name)";
    const char *device = lf_device_name(change->device);
    lf_json_object(json, NULL);
    lf_json_string(json, "ruleId", change->check->id);
    lf_json_string(json, "level", lf_severity_name(change->fails ? LF_SEVERITY_ERROR : change->check->severity));
    write_text(json, "message",
               lf_arena_printf(arena, "%s on %s: %s", lf_short_name(arena, name, NAME_WIDTH), device, change->message));
    lf_json_array(json, "locations");
    write_location(json, change->kernel, build);
    lf_json_end_array(json);
    lf_json_object(json, "partialFingerprints");
    lf_json_string(json, "kernelOnDevice/v1", lf_arena_printf(arena, "%s %s", device, name));
    lf_json_end_object(json);
    lf_json_array(json, "suppressions");
    if (change->waiver) {
        lf_json_object(json, NULL);
        lf_json_string(json, "kind", "external");
        lf_json_string(json, "justification", change->waiver);
        lf_json_end_object(json);
    }
    lf_json_end_array(json);
    lf_json_end_object(json);
}

void lf_write_sarif(lf_output *output, const lf_build_diff *diff, const char *build)
{
    lf_json json = lf_json_begin_foreign(&output->pending);
    lf_json_string(&json, "version", "2.1.0");
    lf_json_string(&json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    lf_json_array(&json, "runs");
    lf_json_object(&json, NULL);
    write_tool(&json);
    lf_json_array(&json, "results");
    for (size_t i = 0; i < diff->changes.count && !output->pending.failed; i++) {
        const lf_kernel_change *change = diff->changes.items[i];
        lf_arena *scratch = lf_arena_new();
        if (scratch && change->check->severity != LF_SEVERITY_INFO)
            write_result(scratch, &json, change, build);
        output->pending.failed |= !scratch || lf_arena_failed(scratch);
        lf_arena_free(scratch);
        lf_flush(output, false);
    }
    lf_json_end_array(&json);
    lf_json_end_object(&json);
    lf_json_end_array(&json);
    lf_json_end(&json);
}
