/* lf_query("advise") takes traits as text, and presets. */
#ifndef LAUNCHFIT_TRAIT_NOTATION_H
#define LAUNCHFIT_TRAIT_NOTATION_H

#include "launchfit/query.h"
#include "launchfit/traits.h"

#endif
