#include "advisor/audit/operands.h"

#include <string.h>
#include <yajl/yajl_tree.h>

#include "model/heuristics/rule.h"

enum {
    MAX_LIST_BYTES = 2048 /* which also bounds the nesting */
};

static yajl_val parse_list(const char *text)
{
    yajl_val tree = text && strlen(text) <= MAX_LIST_BYTES ? yajl_tree_parse(text, NULL, 0) : NULL;
    if (tree && tree->type == yajl_t_array)
        return tree;
    yajl_tree_free(tree);
    return NULL;
}

static yajl_val item_of(yajl_val list, size_t index)
{
    return list && index < list->u.array.len ? list->u.array.values[index] : NULL;
}

static bool read_tensor(yajl_val numbers, lf_tensor *tensor)
{
    if (!YAJL_IS_ARRAY(numbers) || numbers->u.array.len > LF_MAX_RANK)
        return false;
    *tensor = (lf_tensor){.rank = (int)numbers->u.array.len, .elements = 1, .element_bytes = LF_UNKNOWN};
    for (int i = 0; i < tensor->rank; i++) {
        yajl_val number = numbers->u.array.values[i];
        if (!YAJL_IS_INTEGER(number) || number->u.number.i < 0)
            return false;
        tensor->extents[i] = number->u.number.i;
        tensor->elements = lf_saturating_multiply(tensor->elements, tensor->extents[i]);
    }
    return true;
}

static int64_t bytes_of(yajl_val type)
{
    static const struct {
        const char *part;
        int64_t bytes;
    } types[] = {
        {"complex<double", 16}, {"complex<float", 8}, {"double", 8}, {"long", 8}, {"short", 2}, {"Half", 2},
        {"BFloat16", 2},        {"Float8", 1},        {"char", 1},   {"bool", 1}, {"float", 4}, {"int", 4},
    };
    for (size_t i = 0; YAJL_IS_STRING(type) && i < LF_COUNT(types); i++)
        if (strstr(type->u.string, types[i].part))
            return types[i].bytes;
    return LF_UNKNOWN;
}

/* Without strides, the tensor is taken to be contiguous. */
static lf_tensor order_by_stride(const lf_tensor *tensor, yajl_val stride_list)
{
    lf_tensor strides, ordered = *tensor;
    const bool known = read_tensor(stride_list, &strides) && strides.rank == tensor->rank;
    int64_t keys[LF_MAX_RANK];
    ordered.rank = 0;
    for (int i = 0; i < tensor->rank; i++) {
        if (tensor->extents[i] == 1)
            continue;
        const int64_t key = known ? strides.extents[i] : 0;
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
    yajl_val dims = parse_list(operation->input_dims), types = parse_list(operation->input_types);
    yajl_val strides = parse_list(operation->input_strides);
    bool read = dims && dims->u.array.len > 0 && dims->u.array.len <= LF_MAX_OPERANDS;
    *operands = (lf_operands){.count = read ? (int)dims->u.array.len : 0};
    for (size_t i = 0; read && i < dims->u.array.len; i++) {
        lf_tensor *tensor = &operands->tensors[i];
        read = read_tensor(item_of(dims, i), tensor) && tensor->elements <= LF_MAX_LENGTH;
        tensor->element_bytes = bytes_of(item_of(types, i));
    }
    int first = 0;
    while (first + 1 < operands->count && operands->tensors[first].rank == 0)
        first++;
    if (read)
        operands->in_memory_order = order_by_stride(&operands->tensors[first], item_of(strides, (size_t)first));
    yajl_tree_free(dims);
    yajl_tree_free(types);
    yajl_tree_free(strides);
    return read;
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
