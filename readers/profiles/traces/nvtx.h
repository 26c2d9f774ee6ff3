/* The NVTX ranges in a database of Nsight Systems. */
#ifndef READERS_PROFILES_TRACES_NVTX_H
#define READERS_PROFILES_TRACES_NVTX_H

#include "readers/profiles/traces/database.h"
#include "readers/profiles/traces/ranges.h"

/* Each label is text. The ranges that PyTorch emits for its operators are those, and the rest are annotations. */
lf_status lf_read_nvtx_ranges(lf_database *database, lf_ranges *ranges);

#endif
