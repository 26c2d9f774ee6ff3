/*
 * liblaunchfit: will this launch work on that GPU, how full will the GPU be, and what would be better?
 *
 * Ownership  Whatever a call returns through a pointer to a pointer is yours, and lf_free releases it. Results keep
 *            no reference to the arguments, unless their header says so. After a failure there is nothing to free.
 * Growth     Structs that you allocate begin with `size`: start them from their _INIT macro. Structs that the library
 *            allocates may gain members at the end, so do not copy them or take their size. Enums may gain values: an
 *            array by enum has spare room for them, and only its first _COUNT entries mean anything. lf_dim3, lf_error,
 *            lf_access, lf_setting and lf_buffer never change.
 * Threads    There is no global state. Any object may be used by many threads at once through a const pointer.
 * Words      They are CUDA's. On AMD read work-group for block, wave for warp, LDS for shared memory, and for SM the
 *            unit that holds a work-group: a CU or a WGP.
 */
#ifndef LAUNCHFIT_H
#define LAUNCHFIT_H

#include "launchfit/advice.h"
#include "launchfit/audit.h"
#include "launchfit/base.h"
#include "launchfit/code.h"
#include "launchfit/code_advice.h"
#include "launchfit/device.h"
#include "launchfit/diff.h"
#include "launchfit/duration.h"
#include "launchfit/finding.h"
#include "launchfit/heuristic.h"
#include "launchfit/inspect.h"
#include "launchfit/launch.h"
#include "launchfit/occupancy.h"
#include "launchfit/query.h"
#include "launchfit/search.h"
#include "launchfit/survey.h"
#include "launchfit/table.h"
#include "launchfit/trait_notation.h"
#include "launchfit/traits.h"
#include "launchfit/validate.h"

#endif
