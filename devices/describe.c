#include "devices/describe.h"

#include <string.h>

#include "devices/device_file.h"
#include "devices/edit.h"

lf_list lf_device_describe(lf_arena *arena, const lf_device *device)
{
    lf_list properties = {0};
    FOR_EACH_FIELD(field, lf_device_keys) {
        const lf_value_origin *origin = lf_device_origin(device, field);
        const lf_property property = {field, lf_device_value(arena, device, field),
                                      lf_device_text(arena, device, field), origin->source, origin->measured};
        lf_list_add(arena, &properties, &property, sizeof property);
    }
    return properties;
}

static void write_entry(lf_text *out, const char *key, const char *value)
{
    lf_text_printf(out, "%s: ", key);
    lf_yaml_write_scalar(out, value);
    lf_text_add(out, "\n");
}

static void write_values(lf_arena *arena, const lf_device *device, lf_text *out)
{
    FOR_EACH_FIELD(field, lf_device_keys) {
        if (!lf_device_origin(device, field)->own)
            continue;
        const char *text = lf_device_text(arena, device, field);
        if (!text)
            lf_text_printf(out, "%s: null\n", field->key);
        else if (field->type == LF_FIELD_NUMBERS)
            lf_text_printf(out, "%s: [%s]\n", field->key, text);
        else
            write_entry(out, field->key, text);
    }
}

static bool same_own_source(const lf_value_origin *a, const lf_value_origin *b)
{
    return a->own && a->source && b->own && b->source && a->measured == b->measured &&
           strcmp(a->source, b->source) == 0;
}

static void write_sources(lf_arena *arena, const lf_device *device, lf_text *out)
{
    const lf_value_origin *origins = device->provenance->origins;
    const char *heading = "sources:\n";
    for (size_t i = 0; i < lf_device_key_count; i++) {
        lf_list keys = {0};
        for (size_t j = 0; j < lf_device_key_count; j++)
            if (same_own_source(&origins[i], &origins[j]))
                lf_list_push(arena, &keys, lf_device_keys[j].key);
        if (keys.count == 0 || keys.items[0] != lf_device_keys[i].key)
            continue;
        lf_text_printf(out, "%s  - keys: [%s]\n", heading, lf_list_join(arena, &keys, ", ", ", "));
        write_entry(out, "    from", origins[i].source);
        if (origins[i].measured)
            write_entry(out, "    basis", "measured");
        heading = "";
    }
}

void lf_write_device_file(lf_text *out, const lf_device *device)
{
    lf_arena *arena = lf_arena_new();
    lf_text_printf(out, "format: %d\n", LF_DEVICE_FORMAT);
    write_entry(out, "name", device->name);
    if (device->provenance->base)
        write_entry(out, "extends", device->provenance->base);
    if (arena) {
        write_values(arena, device, out);
        write_sources(arena, device, out);
    }
    out->failed |= !arena || lf_arena_failed(arena);
    lf_arena_free(arena);
}

const char *lf_device_to_yaml(lf_arena *arena, const lf_device *device)
{
    lf_text out = {0};
    lf_write_device_file(&out, device);
    const char *yaml = lf_arena_string(arena, lf_text_string(&out));
    if (out.failed)
        lf_arena_set_failed(arena);
    lf_text_free(&out);
    return yaml;
}
