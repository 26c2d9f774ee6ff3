/* Whether a new build is worse than an old one: lf_query with the command "diff". */
#ifndef LAUNCHFIT_DIFF_H
#define LAUNCHFIT_DIFF_H

#include "launchfit/query.h"

#endif
