/* A kernel's arrays and faults, in the words of its source. */
#ifndef ANALYSIS_NAMES_H
#define ANALYSIS_NAMES_H

#include "analysis/kernel.h"

/* Without the function in which it is declared. */
const char *lf_variable_name(lf_arena *arena, const lf_prepared *kernel, int32_t variable);
const char *lf_region_name(lf_arena *arena, const lf_prepared *kernel, uint32_t region);
/* "out[17]", for elements of so many bytes; with 0, the byte. */
const char *lf_element_name(lf_arena *arena, const lf_prepared *kernel, uint64_t address, int32_t bytes);
/* A clause without the place. NULL for a stop that is neither a fault nor an instruction that cannot be executed. */
const char *lf_fault_words(lf_arena *arena, const lf_prepared *kernel, const lf_fault *fault);

#endif
