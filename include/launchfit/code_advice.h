/* lf_query("advise") leads from a file of source, PTX or machine code to a launch. */
#ifndef LAUNCHFIT_CODE_ADVICE_H
#define LAUNCHFIT_CODE_ADVICE_H

#include "launchfit/query.h"

#endif
