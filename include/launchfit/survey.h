/* How the kernels of a build fit devices: lf_query with the command "inspect". */
#ifndef LAUNCHFIT_SURVEY_H
#define LAUNCHFIT_SURVEY_H

#include "launchfit/query.h"

#endif
