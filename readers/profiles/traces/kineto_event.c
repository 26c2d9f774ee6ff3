/* One element of traceEvents. */
#include <string.h>

#include "readers/profiles/traces/kineto.h"
#include "readers/profiles/traces/shapes.h"

enum {
    MICROSECOND_DECIMALS = 3
};

static lf_kineto_kind kind_of(const lf_text *category)
{
    static const struct {
        lf_json_key name;
        lf_kineto_kind kind;
    } CATEGORIES[] = {
        {LF_JSON_KEY("kernel"), LF_KINETO_KERNEL},
        {LF_JSON_KEY("Kernel"), LF_KINETO_KERNEL},
        {LF_JSON_KEY("cuda_runtime"), LF_KINETO_CALL},
        {LF_JSON_KEY("cuda_driver"), LF_KINETO_CALL},
        {LF_JSON_KEY("Runtime"), LF_KINETO_CALL},
        {LF_JSON_KEY("cpu_op"), LF_KINETO_OPERATOR},
        {LF_JSON_KEY("Operator"), LF_KINETO_OPERATOR},
        {LF_JSON_KEY("gpu_memcpy"), LF_KINETO_COPY},
        {LF_JSON_KEY("gpu_memset"), LF_KINETO_COPY},
        {LF_JSON_KEY("Memcpy"), LF_KINETO_COPY},
        {LF_JSON_KEY("Memset"), LF_KINETO_COPY},
        {LF_JSON_KEY("user_annotation"), LF_KINETO_ANNOTATION},
        {LF_JSON_KEY("python_function"), LF_KINETO_FUNCTION},
    };
    for (size_t i = 0; i < LF_COUNT(CATEGORIES); i++)
        if (category->length == CATEGORIES[i].name.length && strcmp(category->data, CATEGORIES[i].name.text) == 0)
            return CATEGORIES[i].kind;
    return LF_KINETO_OTHER;
}

static lf_dim3 read_shape(lf_json_reader *json)
{
    int64_t sides[] = {LF_UNKNOWN, 1, 1};
    size_t count = 0;
    if (lf_json_enter_array(json))
        for (; lf_json_element(json); count++)
            sides[count % LF_COUNT(sides)] = lf_json_read_count(json);
    return lf_recorded_shape(count <= LF_COUNT(sides) ? sides[0] : LF_UNKNOWN, sides[1], sides[2]);
}

static void read_arguments(lf_json_reader *json, lf_kineto_event *event)
{
    enum {
        EXTERNAL_ID,
        CORRELATION,
        DIMS,
        TYPES,
        STRIDES,
        DEVICE,
        STREAM,
        REGS,
        SMEM,
        GRID,
        BLOCK,
        OCCUPANCY,
        ID_2021
    };
    static const lf_json_key KEYS[] = {
        [EXTERNAL_ID] = LF_JSON_KEY("External id"),
        [CORRELATION] = LF_JSON_KEY("correlation"),
        [DIMS] = LF_JSON_KEY("Input Dims"),
        [TYPES] = LF_JSON_KEY("Input type"),
        [STRIDES] = LF_JSON_KEY("Input Strides"),
        [DEVICE] = LF_JSON_KEY("device"),
        [STREAM] = LF_JSON_KEY("stream"),
        [REGS] = LF_JSON_KEY("registers per thread"),
        [SMEM] = LF_JSON_KEY("shared memory"),
        [GRID] = LF_JSON_KEY("grid"),
        [BLOCK] = LF_JSON_KEY("block"),
        [OCCUPANCY] = LF_JSON_KEY("est. achieved occupancy %"),
        [ID_2021] = LF_JSON_KEY("external id"),
        {0},
    };
    int64_t *const counts[LF_COUNT(KEYS)] = {
        [EXTERNAL_ID] = &event->place.external_id,
        [ID_2021] = &event->place.external_id,
        [CORRELATION] = &event->place.correlation,
        [STREAM] = &event->place.stream,
        [DEVICE] = &event->sizes.device,
        [REGS] = &event->sizes.regs,
        [SMEM] = &event->sizes.smem,
        [OCCUPANCY] = &event->sizes.occupancy_percent,
    };
    if (!lf_json_enter_object(json))
        return;
    for (int key; (key = lf_json_member(json, KEYS)) != LF_JSON_END;) {
        if (counts[key])
            *counts[key] = lf_json_read_count(json);
        else if (key == GRID || key == BLOCK)
            *(key == GRID ? &event->sizes.grid : &event->sizes.block) = read_shape(json);
        else
            lf_json_read_compact(json, key == DIMS ? &event->dims : key == TYPES ? &event->types : &event->strides);
    }
}

static void reset(lf_kineto_event *event, int64_t line)
{
    event->kind = LF_KINETO_OTHER;
    event->place = (lf_kineto_place){line, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN};
    event->sizes = (lf_kineto_sizes){LF_DIM3_UNKNOWN, LF_DIM3_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN};
    lf_text_clear(&event->name);
    lf_text_clear(&event->dims);
    lf_text_clear(&event->types);
    lf_text_clear(&event->strides);
}

void lf_kineto_read_event(lf_json_reader *json, lf_kineto_event *event)
{
    enum {
        CATEGORY,
        NAME,
        THREAD,
        START,
        DURATION,
        ARGUMENTS
    };
    static const lf_json_key KEYS[] = {
        [CATEGORY] = LF_JSON_KEY("cat"),
        [NAME] = LF_JSON_KEY("name"),
        [THREAD] = LF_JSON_KEY("tid"),
        [START] = LF_JSON_KEY("ts"),
        [DURATION] = LF_JSON_KEY("dur"),
        [ARGUMENTS] = LF_JSON_KEY("args"),
        {0},
    };
    reset(event, json->line);
    if (!lf_json_enter_object(json))
        return;
    for (int key; (key = lf_json_member(json, KEYS)) != LF_JSON_END;) {
        switch (key) {
        case CATEGORY:
            lf_json_read_string(json, &event->category);
            if ((event->kind = kind_of(&event->category)) == LF_KINETO_OTHER) {
                lf_json_leave_object(json);
                return;
            }
            break;
        case NAME:
            lf_json_read_string(json, &event->name);
            break;
        case THREAD:
            event->place.thread = lf_json_read_count(json);
            break;
        case START:
            event->place.start_ns = lf_json_read_scaled(json, MICROSECOND_DECIMALS);
            break;
        case DURATION:
            event->place.duration_ns = lf_json_read_scaled(json, MICROSECOND_DECIMALS);
            break;
        default:
            if (event->kind == LF_KINETO_FUNCTION)
                lf_json_skip(json);
            else
                read_arguments(json, event);
        }
    }
}

bool lf_kineto_event_free(lf_kineto_event *event)
{
    lf_text *const texts[] = {&event->category, &event->name, &event->dims, &event->types, &event->strides};
    bool sufficed = true;
    for (size_t i = 0; i < LF_COUNT(texts); i++) {
        sufficed &= !texts[i]->failed;
        lf_text_free(texts[i]);
    }
    return sufficed;
}
