/* Recording which kernels were left out on purpose, so that their absence is not taken for a fact about the build. */
#ifndef ADVISOR_BUILDS_FILTERS_H
#define ADVISOR_BUILDS_FILTERS_H

#include "advisor/builds/resource_usage.h"

/* These append each lf_kernel_filter that the options amount to, unless the list has it. */
void lf_add_reading_filters(lf_arena *arena, lf_list *filters, const lf_inspect_options *options);
void lf_add_usage_filters(lf_arena *arena, lf_list *filters, const lf_usage_options *options);

/* The first of `filters` that leaves out what `others` would keep, or NULL. */
const lf_kernel_filter *lf_filter_beyond(const lf_list *filters, const lf_list *others);

/* Whether any filter goes by device. `archs` gets the architectures that all such filters keep. */
bool lf_filtered_devices(lf_arena *arena, const lf_inspection *build, lf_list *archs);

/* Each of the next four gives the first such filter of the build, or NULL. */
/* One that goes by other devices. */
const lf_kernel_filter *lf_filter_against_device(const lf_inspection *build, const lf_device *device);
/* One that goes by name. */
const lf_kernel_filter *lf_filter_by_name(const lf_inspection *build);
/* One by name or target that would have left out this kernel of another build. */
const lf_kernel_filter *lf_filter_against_kernel(lf_arena *arena, const lf_inspection *build,
                                                 const lf_built_kernel *kernel);
/* One of which that cannot be told, since it went by figures that the other build need not share. */
const lf_kernel_filter *lf_filter_by_figures(const lf_inspection *build);

/* "device sm_80 or sm_90" */
const char *lf_filter_words(lf_arena *arena, const lf_kernel_filter *filter);

#endif
