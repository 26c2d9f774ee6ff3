#include "model/heuristics/libraries/pytorch/operands.h"

#include <string.h>

#include "model/heuristics/rule.h"
#include "support/json_reader.h"
#include "support/number.h"

/* Anything but a short list of whole numbers gives a rank of -1. */
static lf_tensor read_tensor(lf_json_reader *json, lf_text *word)
{
    lf_tensor tensor = {.elements = 1, .element_bytes = LF_UNKNOWN};
    bool sound = lf_json_enter_array(json);
    for (const bool list = sound; list && lf_json_element(json);) {
        lf_json_read_compact(json, word);
        const char *rest =
            tensor.rank < LF_MAX_RANK ? lf_scan_digits(lf_text_string(word), &tensor.extents[tensor.rank]) : NULL;
        if (rest && !*rest)
            tensor.elements = lf_saturating_multiply(tensor.elements, tensor.extents[tensor.rank++]);
        else
            sound = false;
    }
    return sound ? tensor : (lf_tensor){.rank = -1};
}

/* The length of the list, of which the first LF_MAX_OPERANDS are kept; 0 if it is no list. */
static int read_tensors(const char *text, lf_tensor *tensors)
{
    lf_json_reader json = lf_json_start_text(text ? text : "");
    lf_text word = {0};
    int count = 0;
    for (const bool list = lf_json_enter_array(&json); list && lf_json_element(&json); count++) {
        const lf_tensor tensor = read_tensor(&json, &word);
        if (count < LF_MAX_OPERANDS)
            tensors[count] = tensor;
    }
    lf_text_free(&word);
    bool cut_off = false;
    return lf_json_finish(&json, LF_OK, &cut_off, NULL) == LF_OK && !cut_off ? count : 0;
}

int64_t lf_bytes_of_type(const char *type)
{
    static const struct {
        const char *part;
        int64_t bytes;
    } types[] = {
        {"complex<double", 16}, {"complex<float", 8}, {"double", 8}, {"long", 8}, {"short", 2}, {"Half", 2},
        {"BFloat16", 2},        {"Float8", 1},        {"char", 1},   {"bool", 1}, {"float", 4}, {"int", 4},
    };
    const char *opaque = strstr(type, "OpaqueType<");
    if (opaque)
        return lf_template_number(strchr(opaque, '<'), 0);
    for (size_t i = 0; i < LF_COUNT(types); i++)
        if (strstr(type, types[i].part))
            return types[i].bytes;
    return LF_UNKNOWN;
}

static void read_types(const char *text, lf_operands *operands)
{
    lf_json_reader json = lf_json_start_text(text ? text : "");
    lf_text type = {0};
    const bool list = lf_json_enter_array(&json);
    for (int i = 0; list && i < operands->count && lf_json_element(&json); i++) {
        lf_json_read_string(&json, &type);
        operands->tensors[i].element_bytes = lf_bytes_of_type(lf_text_string(&type));
    }
    lf_text_free(&type);
    lf_json_finish(&json, LF_OK, &(bool){false}, NULL);
}

/* Without strides, the tensor is taken to be contiguous. */
static lf_tensor order_by_stride(const lf_tensor *tensor, const lf_tensor *strides)
{
    lf_tensor ordered = *tensor;
    const bool known = strides && strides->rank == tensor->rank;
    int64_t keys[LF_MAX_RANK];
    ordered.rank = 0;
    for (int i = 0; i < tensor->rank; i++) {
        if (tensor->extents[i] == 1)
            continue;
        const int64_t key = known ? strides->extents[i] : 0;
        int at = ordered.rank++;
        for (; at > 0 && keys[at - 1] < key; at--) {
            keys[at] = keys[at - 1];
            ordered.extents[at] = ordered.extents[at - 1];
        }
        keys[at] = key;
        ordered.extents[at] = tensor->extents[i];
    }
    return ordered;
}

bool lf_read_operands(const lf_profile_operation *operation, lf_operands *operands)
{
    *operands = (lf_operands){0};
    const int count = read_tensors(operation->input_dims, operands->tensors);
    if (count == 0 || count > LF_MAX_OPERANDS)
        return false;
    for (int i = 0; i < count; i++)
        if (operands->tensors[i].rank < 0 || operands->tensors[i].elements > LF_MAX_LENGTH)
            return false;
    operands->count = count;
    read_types(operation->input_types, operands);
    int first = 0;
    while (first + 1 < operands->count && operands->tensors[first].rank == 0)
        first++;
    lf_tensor strides[LF_MAX_OPERANDS];
    const bool strided = first < read_tensors(operation->input_strides, strides);
    operands->in_memory_order = order_by_stride(&operands->tensors[first], strided ? &strides[first] : NULL);
    return true;
}

bool lf_read_tensor_list(const lf_profile_operation *operation, lf_operands *operands)
{
    *operands = (lf_operands){0};
    lf_json_reader json = lf_json_start_text(operation->input_dims ? operation->input_dims : "");
    lf_text word = {0};
    bool sound = lf_json_enter_array(&json) && lf_json_element(&json) && lf_json_enter_array(&json);
    while (sound && lf_json_element(&json)) {
        const lf_tensor tensor = read_tensor(&json, &word);
        if ((sound = tensor.rank >= 0 && tensor.elements <= LF_MAX_LENGTH && operands->listed < LF_MAX_LISTED))
            operands->lengths[operands->listed++] = tensor.elements;
    }
    lf_text_free(&word);
    lf_json_finish(&json, LF_OK, &(bool){false}, NULL);
    return sound && operands->listed > 0;
}

int64_t lf_broadcast_elements(const lf_operands *operands)
{
    int64_t elements = 1;
    for (int from_end = 1; from_end <= LF_MAX_RANK; from_end++) {
        int64_t extent = 1;
        for (const lf_tensor *t = operands->tensors; t < operands->tensors + operands->count; t++) {
            /* An empty tensor is an `out` that has yet to be resized. */
            if (t->elements == 0 || t->rank < from_end || t->extents[t->rank - from_end] == 1)
                continue;
            if (extent != 1 && extent != t->extents[t->rank - from_end])
                return LF_UNKNOWN;
            extent = t->extents[t->rank - from_end];
        }
        elements = lf_saturating_multiply(elements, extent);
    }
    return elements;
}
