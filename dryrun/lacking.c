/* Each call of dryrun/calls.txt that nothing serves. They take any arguments, and fail as not supported. */
#include "dryrun/runtime.h"

#define LACKING(name)                                                                                                  \
    API(api_error, name, (void))                                                                                       \
    {                                                                                                                  \
        return lf_lack_call(#name);                                                                                    \
    }
#include "lacking.inc"
