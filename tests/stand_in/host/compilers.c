/* NVRTC and hipRTC, whose "machine code" is the list of options. That tells the stand-in driver what was built. */
#include <stdio.h>
#include <string.h>

#include "runtime/rtc_abi.h"
#include "tests/stand_in/gpu.h"

struct lf_rtc_opaque {
    char text[512];
};

static const int targets[] = {75, 80, 86, 90, 120};

static int version(int *major, int *minor)
{
    *major = 13;
    *minor = 0;
    return 0;
}

static const char *error_text(int code)
{
    return code == LF_RTC_COMPILATION_ERROR ? "compilation error" : "some other error";
}

static int create(lf_rtc_program *program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names)
{
    if (!strstr(source, "KERNEL BOUND reside") || !name || header_count != 0 || headers || header_names)
        return INVALID_VALUE;
    *program = gpu_hold(sizeof **program);
    return 0;
}

static int destroy(lf_rtc_program *program)
{
    gpu_release(*program);
    return 0;
}

static int add_name(lf_rtc_program program, const char *name)
{
    return program && name ? 0 : INVALID_VALUE;
}

static int lowered_name(lf_rtc_program program, const char *name, const char **symbol)
{
    *symbol = name;
    return add_name(program, name);
}

static int compile(lf_rtc_program program, int count, const char *const *options)
{
    UNLESS_FAILED(gpu_injected("compile"));
    for (int i = 0; i < count; i++) {
        const size_t length = strlen(program->text);
        snprintf(program->text + length, sizeof program->text - length, "%s ", options[i]);
    }
    return 0;
}

static int ptx_size(lf_rtc_program program, size_t *size)
{
    *size = strlen(program->text) + 1;
    return 0;
}

static int ptx(lf_rtc_program program, char *text)
{
    memcpy(text, program->text, strlen(program->text) + 1);
    return 0;
}

/* A virtual target has no machine code. */
static int binary_size(lf_rtc_program program, size_t *size)
{
    *size = strstr(program->text, "=compute_") ? 0 : strlen(program->text) + 1;
    return 0;
}

static int arch_count(int *count)
{
    *count = sizeof targets / sizeof targets[0];
    return 0;
}

static int archs(int *numbers)
{
    memcpy(numbers, targets, sizeof targets);
    return 0;
}

#define log_size ptx_size
#define log ptx
#define binary ptx
#define QUOTED(name) #name
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define EXPORT(member, result, parameters, name) result name parameters __attribute__((alias(QUOTED(member))));
#define EXPORT_BOTH(member, result, parameters, nvidia, amd)                                                           \
    EXPORT(member, result, parameters, nvidia) EXPORT(member, result, parameters, amd)
LF_RTC_FUNCTIONS(EXPORT_BOTH, EXPORT)
