/* A validation as JSON. It is in the library because the same file is the stored record. */
#include <string.h>

#include "probes/record.h"
#include "support/error.h"

static void write_timing(lf_json *json, const lf_timing *timing)
{
    lf_json_real(json, "median_us", timing->median_us);
    lf_json_real(json, "least_us", timing->least_us);
    lf_json_real(json, "most_us", timing->most_us);
}

static void write_check(lf_json *json, const lf_check *check)
{
    lf_json_object(json, NULL);
    lf_json_string(json, "subject", check->subject);
    lf_json_string(json, "setup", check->setup);
    lf_json_string(json, "unit", check->unit);
    lf_json_real(json, "model", check->model);
    lf_json_real(json, "api", check->api);
    lf_json_real(json, "hardware", check->hardware);
    lf_json_real(json, "spread", check->timing ? check->timing->spread : LF_UNKNOWN);
    lf_json_string(json, "verdict", lf_verdict_name(check->verdict));
    lf_json_string(json, "remark", check->remark);
    lf_json_end_object(json);
}

static void write_section(lf_json *json, const lf_validation_section *section)
{
    lf_json_object(json, NULL);
    lf_json_string(json, "name", section->name);
    lf_json_string(json, "verdict", lf_verdict_name(section->verdict));
    lf_json_string(json, "problem", section->problem);
    lf_json_string(json, "tolerance", section->tolerance);
    lf_json_array(json, "checks");
    for (size_t i = 0; i < section->check_count; i++)
        write_check(json, section->checks[i]);
    lf_json_end_array(json);
    lf_json_end_object(json);
}

static void write_point(lf_json *json, const lf_bandwidth_point *point)
{
    lf_json_object(json, NULL);
    lf_json_integer(json, "warps_per_sm", point->warps_per_sm);
    lf_json_real(json, "occupancy", point->occupancy);
    lf_json_real(json, "gbs", point->gbs);
    write_timing(json, point->timing);
    lf_json_end_object(json);
}

static void write_shape(lf_json *json, const char *key, const lf_timed_shape *shape)
{
    if (!shape) {
        lf_json_null(json, key);
        return;
    }
    lf_json_object(json, key);
    lf_json_shape(json, "grid", shape->launch->grid);
    lf_json_shape(json, "block", shape->launch->block);
    write_timing(json, shape->timing);
    lf_json_real(json, "predicted_us", shape->predicted_us);
    lf_json_real(json, "calibrated_us", shape->calibrated_us);
    lf_json_real(json, "speed", shape->speed);
    lf_json_bool(json, "correct", shape->correct);
    lf_json_end_object(json);
}

static void write_sweep(lf_json *json, const lf_workload_sweep *sweep)
{
    lf_json_object(json, NULL);
    lf_json_string(json, "name", sweep->name);
    lf_json_shape(json, "work", sweep->work);
    write_shape(json, "best", sweep->best);
    lf_json_object(json, "picks");
    for (lf_block_chooser c = 0; c < LF_CHOOSER_COUNT; c++)
        write_shape(json, lf_chooser_name(c), sweep->picks[c]);
    lf_json_end_object(json);
    lf_json_array(json, "shapes");
    for (size_t i = 0; i < sweep->shape_count; i++)
        write_shape(json, NULL, sweep->shapes[i]);
    lf_json_end_array(json);
    lf_json_end_object(json);
}

static void write_validation(lf_json *json, const lf_validation *v)
{
    lf_json_bool(json, "passed", v->passed);
    lf_json_string(json, "verdict", lf_verdict_name(v->verdict));
    lf_json_bool(json, "simulated", v->simulated);
    lf_json_bool(json, "busy", v->busy);
    lf_json_string(json, "device", lf_device_name(v->model));
    lf_json_strings(json, "notes", v->notes, v->note_count);
    lf_json_object(json, "speeds");
    for (lf_block_chooser c = 0; c < LF_CHOOSER_COUNT; c++)
        lf_json_real(json, lf_chooser_name(c), v->speeds[c]);
    lf_json_end_object(json);
    lf_json_array(json, "sections");
    for (size_t i = 0; i < v->section_count; i++)
        write_section(json, v->sections[i]);
    lf_json_end_array(json);
    lf_json_array(json, "bandwidth");
    for (size_t i = 0; i < v->bandwidth_count; i++)
        write_point(json, v->bandwidth[i]);
    lf_json_end_array(json);
    lf_json_array(json, "sweeps");
    for (size_t i = 0; i < v->sweep_count; i++)
        write_sweep(json, v->sweeps[i]);
    lf_json_end_array(json);
}

lf_status lf_validation_to_json(const lf_validation *validation, const lf_record *record, const char **json,
                                lf_error *error)
{
    lf_text text = {0};
    lf_json writer = lf_json_begin(&text);
    if (validation)
        write_validation(&writer, validation);
    lf_record_write(&writer, record);
    lf_json_end(&writer);
    return lf_return_text(&text, json, error);
}
