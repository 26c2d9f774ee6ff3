#include "launchfit/survey.h"

#include "readers/builds/baseline.h"
#include "support/error.h"

enum {
    PIECE_SIZE = 1 << 16
};

typedef struct writer {
    lf_json json;
    void (*write)(void *context, const char *text, size_t length);
    void *context;
    bool failed;
} writer;

static void flush(writer *out)
{
    lf_text *text = out->json.out;
    out->failed |= text->failed;
    out->write(out->context, lf_text_string(text), text->length);
    lf_text_clear(text);
}

static void write_fit(lf_json *json, const lf_kernel_fit *fit)
{
    lf_json_object(json, NULL);
    lf_json_string(json, "device", lf_device_name(fit->device));
    lf_json_integer(json, "max_block", fit->max_block);
    lf_json_shape(json, "block", fit->block);
    lf_json_integer(json, "dynamic_smem", fit->dynamic_smem);
    lf_json_integer(json, "blocks_per_sm", fit->blocks_per_sm);
    lf_json_real(json, "occupancy", fit->occupancy);
    lf_json_string(json, "limiter", fit->blocks_per_sm > 0 ? lf_limit_name(fit->limiter) : NULL);
    lf_json_string(json, "violation", fit->violation ? fit->violation->message : NULL);
    lf_json_end_object(json);
}

static void write_kernels(writer *out, const lf_resource_usage *usage, const char *key, lf_code_kind code)
{
    lf_json *json = &out->json;
    lf_json_array(json, key);
    for (size_t i = 0; i < usage->kernel_count; i++) {
        const lf_kernel_usage *listed = usage->kernels[i];
        if (listed->kernel->target->code != code)
            continue;
        lf_json_object(json, NULL);
        lf_write_baseline_kernel(json, listed->kernel);
        lf_json_array(json, "fits");
        for (size_t f = 0; f < listed->fit_count; f++)
            if (listed->fits[f]->device)
                write_fit(json, listed->fits[f]);
        lf_json_end_array(json);
        lf_json_end_object(json);
        if (json->out->length >= PIECE_SIZE)
            flush(out);
    }
    lf_json_end_array(json);
}

static void write_filters(lf_json *json, const lf_resource_usage *usage)
{
    lf_json_array(json, "filters");
    for (size_t i = 0; i < usage->filter_count; i++) {
        const lf_kernel_filter *filter = usage->filters[i];
        lf_json_object(json, NULL);
        lf_json_string(json, "by", filter->by);
        lf_json_strings(json, "values", filter->values, filter->value_count);
        lf_json_end_object(json);
    }
    lf_json_end_array(json);
}

static void write_part(lf_json *json, const lf_device_usage *part)
{
    lf_json_object(json, NULL);
    lf_json_string(json, "device", part->device ? lf_device_name(part->device) : NULL);
    lf_json_string(json, "arch", part->arch);
    lf_json_integer(json, "kernel_count", (int64_t)part->fit_count);
    lf_json_integer(json, "ptx_kernels", part->ptx_kernels);
    lf_json_integer(json, "ptx_modules", part->ptx_modules);
    lf_json_integer(json, "unusable_modules", part->unusable_modules);
    lf_json_integer(json, "spilling", part->spilling);
    lf_json_integer(json, "unlaunchable", part->unlaunchable);
    lf_json_object(json, "by_limiter");
    for (lf_limit limit = 0; limit < LF_LIMIT_COUNT; limit++)
        lf_json_integer(json, lf_limit_name(limit), part->by_limiter[limit]);
    lf_json_end_object(json);
    lf_json_array(json, "by_occupancy");
    for (size_t i = 0; i < LF_COUNT(part->by_occupancy); i++)
        lf_json_integer(json, NULL, part->by_occupancy[i]);
    lf_json_end_array(json);
    lf_json_end_object(json);
}

lf_status lf_write_baseline(const lf_resource_usage *usage,
                            void (*write)(void *context, const char *text, size_t length), void *context,
                            lf_error *error)
{
    lf_text text = {0};
    writer out = {lf_json_begin(&text), write, context, false};
    lf_json *json = &out.json;
    lf_json_integer(json, "baseline", LF_BASELINE_VERSION);
    lf_json_string(json, "launchfit", LF_VERSION);
    lf_json_strings(json, "inputs", usage->inspection->paths, usage->inspection->path_count);
    write_filters(json, usage);
    lf_json_strings(json, "problems", usage->inspection->problems, usage->inspection->problem_count);
    lf_json_strings(json, "notes", usage->notes, usage->note_count);
    lf_json_array(json, "summary");
    for (size_t i = 0; i < usage->part_count; i++)
        write_part(json, usage->parts[i]);
    lf_json_end_array(json);
    write_kernels(&out, usage, "kernels", LF_CODE_MACHINE);
    write_kernels(&out, usage, "ptx_kernels", LF_CODE_PTX);
    lf_json_end(json);
    flush(&out);
    lf_text_free(&text);
    return out.failed ? lf_fail_memory(error) : LF_OK;
}
