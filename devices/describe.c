/* A device's values going out: one by one, as a list, or as a device file. */
#include <string.h>

#include "devices/device_file.h"
#include "devices/edit.h"
#include "support/error.h"

double lf_device_number(const lf_device *device, const char *key)
{
    const lf_device_field *field = lf_device_field_find(key);
    return field ? lf_device_field_number(field, device) : LF_UNKNOWN;
}

static lf_property describe_field(lf_arena *arena, const lf_device_field *field, const lf_device *device)
{
    const lf_value_origin *origin = lf_device_origin(device, field);
    lf_property property = {
        .key = field->key,
        .meaning = field->meaning,
        .type = field->type == LF_KEY_TEXT    ? LF_PROPERTY_TEXT
                : field->type == LF_KEY_FLAG  ? LF_PROPERTY_BOOLEAN
                : field->type == LF_KEY_SIZES ? LF_PROPERTY_LIST
                                              : LF_PROPERTY_NUMBER,
        .text = lf_device_field_text(arena, field, device),
        .number = lf_device_field_number(field, device),
        .source = lf_arena_string(arena, origin->source),
        .measured = origin->measured,
    };
    if (field->type == LF_KEY_SIZES && property.text) {
        const lf_size_list *list = lf_device_field_sizes(field, device);
        property.numbers = lf_arena_copy(arena, list->sizes, sizeof list->sizes);
        property.number_count = (size_t)list->count;
    }
    return property;
}

lf_status lf_device_describe(const lf_device *device, const lf_properties **properties, lf_error *error)
{
    lf_properties *result = lf_arena_new_root(sizeof *result);
    if (!result)
        return lf_fail_memory(error);
    lf_arena *arena = lf_arena_of(result);
    lf_list list = {0};
    for (size_t i = 0; i < lf_device_field_count; i++) {
        const lf_property property = describe_field(arena, &lf_device_fields[i], device);
        lf_list_add(arena, &list, &property, sizeof property);
    }
    *result = (lf_properties){LF_ITEMS(lf_property, list), list.count};
    LF_TRY(lf_arena_finish(result, LF_OK, error));
    *properties = result;
    return LF_OK;
}

static void write_entry(lf_text *out, const char *key, const char *value)
{
    lf_text_printf(out, "%s: ", key);
    lf_yaml_write_scalar(out, value);
    lf_text_add(out, "\n");
}

static void write_values(lf_arena *scratch, const lf_device *device, lf_text *out)
{
    for (size_t i = 0; i < lf_device_field_count; i++) {
        const lf_device_field *field = &lf_device_fields[i];
        if (!lf_device_origin(device, field)->own)
            continue;
        const char *text = lf_device_field_text(scratch, field, device);
        if (!text)
            lf_text_printf(out, "%s: null\n", field->key);
        else if (field->type == LF_KEY_SIZES)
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

static void write_sources(lf_arena *scratch, const lf_device *device, lf_text *out)
{
    const lf_value_origin *origins = device->provenance->origins;
    const char *heading = "sources:\n";
    for (size_t i = 0; i < lf_device_field_count; i++) {
        lf_list keys = {0};
        for (size_t j = 0; j < lf_device_field_count; j++)
            if (same_own_source(&origins[i], &origins[j]))
                lf_list_push(scratch, &keys, lf_device_fields[j].key);
        if (keys.count == 0 || keys.items[0] != lf_device_fields[i].key)
            continue;
        lf_text_printf(out, "%s  - keys: [%s]\n", heading, lf_list_join(scratch, &keys, ", ", ", "));
        write_entry(out, "    from", origins[i].source);
        if (origins[i].measured)
            write_entry(out, "    basis", "measured");
        heading = "";
    }
}

lf_status lf_device_to_yaml(const lf_device *device, const char **yaml, lf_error *error)
{
    lf_arena *scratch = lf_arena_new();
    if (!scratch)
        return lf_fail_memory(error);
    lf_text out = {0};
    lf_text_printf(&out, "format: %d\n", LF_DEVICE_FORMAT);
    write_entry(&out, "name", device->name);
    if (device->provenance->base)
        write_entry(&out, "extends", device->provenance->base);
    write_values(scratch, device, &out);
    write_sources(scratch, device, &out);
    out.failed |= lf_arena_failed(scratch);
    lf_arena_free(scratch);
    return lf_return_text(&out, yaml, error);
}
