/* Each call of dryrun/calls.txt that nothing serves. They take any arguments, and fail as not supported. */
#include "dryrun/memory.h"

static bool has_any(const char *name, const char *const *parts)
{
    while (*parts && !strstr(name, *parts))
        parts++;
    return *parts != NULL;
}

/* A program that overlooks the error goes on without that work. Nothing here can read an array. */
static api_error lack(const char *name)
{
    static const char *const work[] = {"Memcpy",     "Memset",      "Launch",           "GraphAdd",       "SetParams",
                                       "SetEnabled", "DestroyNode", "GraphInstantiate", "CaptureToGraph", NULL};
    static const char *const harmless[] = {"Get", "ToArray", "toA", NULL}, *const later[] = {"Graph", "Async", NULL};
    LOCK;
    const api_error error = lf_lack_call(name);
    if (lf_rt.shared && has_any(name, work) && !has_any(name, harmless))
        lf_lose_work(name, strstr(name, "Memcpy") && !has_any(name, later));
    return error;
}

#define LACKING(name)                                                                                                  \
    API(api_error, name, (void))                                                                                       \
    {                                                                                                                  \
        return lack(#name);                                                                                            \
    }
#include "lacking.inc"
