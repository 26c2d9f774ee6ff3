/* The whole answer about one launch, for callers that have an arena and adopted inputs. */
#ifndef MODEL_OCCUPANCY_H
#define MODEL_OCCUPANCY_H

#include "model/fit.h"
#include "support/arena.h"

/* Fills `result`, whose parts live in `arena`. They may be missing if the arena has failed. */
void lf_judge_launch(lf_arena *arena, const lf_device *device, const lf_kernel *kernel, const lf_launch *launch,
                     lf_occupancy *result);

/* The block at which to judge a launch that names none: the required one, or else the fullest. */
lf_dim3 lf_default_block(const lf_fit *fit, const lf_kernel *kernel, const lf_launch *launch);

/* lf_fullest_block as the vendor's runtime answers it. hipOccupancyMaxPotentialBlockSize does not search, and can do
 * worse. */
lf_status lf_vendor_block(const lf_device *device, const lf_kernel *kernel, lf_launch *launch, lf_error *error);

#endif
