/* Runs a launch in the interpreter and on the host, and compares all the arrays made since the last. */
#pragma once
#include <tuple>

#include "threads.h"

struct launch {
    dim3 grid, block;
    int dynamic_smem = 0;
    bool waits_on_flags = false; /* in shared memory, where the search for races knows only barriers */
};

uint64_t random_bits();
/* `real_bytes` is the size of its floating-point numbers, if they may be off by a share `margin` of their size or 1. */
void *new_array(size_t bytes, size_t real_bytes = 0, double margin = 0);
/* The module's variable of this name starts with these contents. */
void supply(const char *variable, void *contents, size_t bytes);
void compare(const char *kernel, launch shape, const std::vector<const void *> &arguments,
             const std::function<void()> &host);

template <class T, class Make> T *array_of(size_t count, Make make)
{
    T *made = static_cast<T *>(new_array(count * sizeof(T)));
    for (size_t i = 0; i < count; i++)
        made[i] = make(i);
    return made;
}

template <class T> T *zeros(size_t count)
{
    return static_cast<T *>(new_array(count * sizeof(T)));
}
template <class T> T *roughly(size_t count, double margin)
{
    return static_cast<T *>(new_array(count * sizeof(T), sizeof(T), margin));
}
template <class T> T *bits(size_t count)
{
    return array_of<T>(count, [](size_t) { return T(random_bits()); });
}
/* Whole numbers, whose sums are the same in any order. */
template <class T> T *below(size_t count, int limit)
{
    return array_of<T>(count, [=](size_t) { return T(int(random_bits() % limit)); });
}
/* With all their digits. */
template <class T = float> T *reals(size_t count = 8192, double size = 2)
{
    return array_of<T>(count, [=](size_t) { return T(int64_t(random_bits()) * 0x1p-63 * size); });
}

/* `function` is the kernel itself, or one that does the work of the whole launch. */
template <class... Parameters>
void compare_call(const char *kernel, bool per_thread, void (*function)(Parameters...), launch shape,
                  std::common_type_t<Parameters>... arguments)
{
    const auto call = [&] { function(arguments...); };
    compare(kernel, shape, {&arguments...}, [&] { per_thread ? run_threads(shape.grid, shape.block, call) : call(); });
}

#define SAME(kernel, ...) compare_call(#kernel, true, kernel, __VA_ARGS__)
#define AS_EXPECTED(kernel, ...) compare_call(#kernel, false, kernel, __VA_ARGS__)

void compare_known_kernels();
void compare_features();
void compare_libraries();
