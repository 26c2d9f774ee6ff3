/* The inputs of cub-scan, from the name of a kernel that PyTorch's cumsum or cumprod launched. */
#include <string.h>

#include "model/heuristics/libraries/cub/algorithms.h"
#include "support/text.h"

static const struct {
    const char *name, *kind;
    int64_t bytes;
} TYPES[] = {
    {"float", "float", 4},          {"double", "float", 8},
    {"int", "integer", 4},          {"long", "integer", 8},
    {"unsigned int", "integer", 4}, {"unsigned long", "integer", 8},
    {"long long", "integer", 8},    {"unsigned long long", "integer", 8},
};

/* An index of TYPES, or -1. */
static int type_of(lf_reading *t, const char *arguments, int index)
{
    const char *name = lf_template_argument(t->scratch, arguments, index);
    for (size_t i = 0; name && i < LF_COUNT(TYPES); i++)
        if (strcmp(name, TYPES[i].name) == 0)
            return (int)i;
    return -1;
}

/* The host's std::plus, which PyTorch passes, is not one that CUB knows. */
static const char *operator_of(lf_reading *t, const char *type)
{
    const lf_kernel_name name = lf_split_kernel_name(t->scratch, type);
    return lf_kernel_name_matches(&name, "cuda::std::*plus")                ? "sum"
           : lf_kernel_name_matches(&name, "cuda::*minimum cuda::*maximum") ? "min-max"
                                                                            : "other";
}

/* policy_hub<input, output, accumulator, count, operator> */
static bool read_types(lf_reading *t, const char *hub)
{
    const int element = type_of(t, hub, 0), count = type_of(t, hub, 3);
    const char *operation = lf_template_argument(t->scratch, hub, 4);
    if (element < 0 || type_of(t, hub, 1) != element || type_of(t, hub, 2) != element || count < 0 || !operation)
        return false;
    lf_reading_set_count(t, &lf_element_bytes, TYPES[element].bytes);
    lf_reading_set(t, &lf_cub_element_type, TYPES[element].kind);
    lf_reading_set_count(t, &lf_cub_count_bytes, TYPES[count].bytes);
    lf_reading_set(t, &lf_cub_operator, operator_of(t, operation));
    return true;
}

/* AgentScanPolicy<threads, items, ...>, of CUB 1. It is stated for four-byte elements, and scaled for others. */
static bool read_policy(lf_reading *t, const char *policy)
{
    const int64_t threads = lf_template_number(policy, 0), items = lf_template_number(policy, 1);
    if (t->operands.tensors[0].element_bytes != 4 || threads < 1 || items < 1)
        return false;
    lf_reading_set_count(t, &lf_given_block, threads);
    lf_reading_set_count(t, &lf_per_thread, items);
    return true;
}

void lf_cub_try_scan(lf_reading *t)
{
    const char *policy = strstr(t->kernel.name->arguments, "AgentScanPolicy<");
    const char *hub = strstr(t->kernel.name->arguments, "scan::policy_hub<");
    if (lf_after_prefix(t->operator_name, "aten::cum") &&
        (policy ? read_policy(t, strchr(policy, '<')) : hub && read_types(t, strchr(hub, '<'))))
        lf_reading_try(t, t->operands.tensors[0].elements);
}
