/* Each call of dryrun/calls.txt that nothing else defines. They take any arguments, and fail as not supported. */
#include "dryrun/runtime.h"

#define LACKING(name)                                                                                                  \
    __attribute__((visibility("default"), weak)) api_error name(void);                                                 \
    api_error name(void)                                                                                               \
    {                                                                                                                  \
        return lf_lack_call(#name);                                                                                    \
    }
#include "lacking.inc"
