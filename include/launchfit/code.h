/* lf_query("advise") gives the analysis of a kernel's code. */
#ifndef LAUNCHFIT_CODE_H
#define LAUNCHFIT_CODE_H

#include "launchfit/query.h"

#endif
