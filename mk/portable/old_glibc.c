/* What code that was compiled for today's glibc calls, and an old one lacks. This file sees the old one's headers. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* Linux 3.17 added the call, so the sysroot's headers lack its number. */
#ifndef SYS_memfd_create
#ifdef __x86_64__
#define SYS_memfd_create 319
#else
#define SYS_memfd_create 279
#endif
#endif

int memfd_create(const char *name, unsigned flags)
{
    return (int)syscall(SYS_memfd_create, name, (long)flags);
}

int fcntl64(int descriptor, int command, ...)
{
    va_list values;
    va_start(values, command);
    void *argument = va_arg(values, void *);
    va_end(values);
    return fcntl(descriptor, command, argument);
}

void *reallocarray(void *memory, size_t count, size_t size)
{
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes))
        return realloc(memory, bytes);
    errno = ENOMEM;
    return NULL;
}

/* glibc 2.38 renamed these, to let them read C23's binary numbers. The plain ones do for us. */
#define RENAMED(type, name)                                                                                            \
    type __isoc23_##name(const char *text, char **end, int base)                                                       \
    {                                                                                                                  \
        return name(text, end, base);                                                                                  \
    }
RENAMED(long, strtol)
RENAMED(long long, strtoll)
RENAMED(unsigned long, strtoul)
RENAMED(unsigned long long, strtoull)

int __isoc23_sscanf(const char *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int count = vsscanf(text, format, values);
    va_end(values);
    return count;
}
