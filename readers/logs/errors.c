/* The lines by which compilers, linkers and build tools say that they have failed. */
#include <string.h>

#include "readers/logs/log.h"

static size_t without_spaces(const char *line, size_t length)
{
    while (length > 0 && line[length - 1] == ' ')
        length--;
    return length;
}

static bool ends_in(const char *line, size_t length, const char *word)
{
    return length >= strlen(word) && memcmp(line + length - strlen(word), word, strlen(word)) == 0;
}

/* As in "ptxas", "/usr/bin/ld", "clang++-19" and "x86_64-linux-gnu-g++". */
static bool ends_in_tool(const char *line, size_t length)
{
    static const char *const tools[] = {"nvcc",  "ptxas",   "nvlink", "cicc",    "cudafe++", "fatbinary",  "cuobjdump",
                                        "nvrtc", "hipcc",   "clang",  "clang++", "amdclang", "amdclang++", "llc",
                                        "lld",   "ld",      "gcc",    "g++",     "c++",      "cc",         "cc1plus",
                                        "LINK",  "collect", "nvc++",  "ninja",   "NMAKE"};
    length -= ends_in(line, length, ".exe") ? strlen(".exe") : 0;
    while (length > 0 && (lf_is_digit(line[length - 1]) || line[length - 1] == '-' || line[length - 1] == '.'))
        length--;
    for (size_t i = 0; i < LF_COUNT(tools); i++) {
        const size_t size = strlen(tools[i]);
        if (ends_in(line, length, tools[i]) && (length == size || !lf_is_word(line[length - size - 1])))
            return true;
    }
    return false;
}

/* "a.cu:12:3", "a.cu(12)", "a.cu(12,3)" or "a.ptx, line 12". A time of day has no file before its numbers. */
static bool ends_in_place(const char *line, size_t length)
{
    size_t start = length;
    while (start > 0 && (lf_is_digit(line[start - 1]) || strchr(":(),", line[start - 1])))
        start--;
    if (start == 0 || strcspn(line + start, "0123456789") >= length - start)
        return false;
    if (ends_in(line, start, ", line "))
        return true;
    return line[start - 1] != ' ' && line[start - 1] != ']' && strcspn(line + start, ":(") < length - start &&
           (memchr(line, '.', start) || line[start - 1] == '>');
}

/* Whether the text before `length` says who complains, or about where. */
static bool names_origin(const char *line, size_t length)
{
    static const char *const qualifiers[] = {"fatal", "catastrophic", "internal compiler", "internal"};
    length = without_spaces(line, length);
    for (size_t i = 0; i < LF_COUNT(qualifiers); i++)
        if (ends_in(line, length, qualifiers[i]))
            length = without_spaces(line, length - strlen(qualifiers[i]));
    const bool parted = length > 0 && (line[length - 1] == ':' || line[length - 1] == ';');
    length = without_spaces(line, length - parted);
    return ends_in_tool(line, length) || (parted && ends_in_place(line, length));
}

/* A colon, perhaps after a code such as "#20" or "C2065". */
static bool starts_message(const char *text)
{
    const char *code = lf_skip_spaces(text), *end = code;
    while (lf_is_word(*end) || *end == '#' || *end == '-')
        end++;
    return *lf_skip_spaces(end) == ':' && (end == code || strcspn(code, "0123456789") < (size_t)(end - code));
}

static bool has_diagnostic(const char *line, const char *word)
{
    const char *at = strstr(line, word);
    /* The word may be part of a path first. What comes later still is a message's own text. */
    for (int tries = 0; at && tries < 4; tries++, at = strstr(at + 1, word))
        if (starts_message(at + strlen(word)))
            return names_origin(line, (size_t)(at - line));
    return false;
}

/* Compilers quote the source below a warning, and its strings may say anything. */
static bool quotes_source(const char *line)
{
    const char *call = strstr(line, "(\""), *argument = strstr(line, ", \""), *error = strstr(line, "error");
    return error && ((call && call < error) || (argument && argument < error));
}

bool lf_is_build_error(const char *line)
{
    static const char *const summaries[] = {" detected in the compilation of ",
                                            " error generated",
                                            " errors generated",
                                            "LLVM ERROR: ",
                                            "ninja: build stopped",
                                            "Build FAILED.",
                                            "Build did NOT complete",
                                            "Error compiling objects for extension",
                                            "scons: *** "};
    static const char *const openings[] = {"FAILED: ",
                                           "CMake Error",
                                           "error: command '",
                                           "error: <unknown>:",
                                           "error: local memory (",
                                           "error: stack frame size (",
                                           "NVC++-S-",
                                           "NVC++-F-",
                                           "NVFORTRAN-S-",
                                           "NVFORTRAN-F-"};
    for (size_t i = 0; i < LF_COUNT(openings); i++)
        if (lf_after_prefix(line, openings[i]))
            return true;
    for (size_t i = 0; i < LF_COUNT(summaries); i++)
        if (strstr(line, summaries[i]))
            return true;
    const char *stars = strstr(line, ": *** "), *make = stars ? strstr(line, "make") : NULL;
    if (make && make < stars)
        return true;
    return (has_diagnostic(line, "error") || has_diagnostic(line, "fatal")) && !quotes_source(line);
}
