/* Launch tables are read and predicted by lf_query's command "predict". */
#ifndef LAUNCHFIT_TABLE_H
#define LAUNCHFIT_TABLE_H

#include "launchfit/query.h"

#endif
