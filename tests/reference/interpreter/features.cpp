/* Launches of the kernels in features.cu. */
#include "compare.h"

/* It needs the stand-ins for CUDA above. */
#include "features.cu"

thread_local uint4 staged[128];

static const launch pair = {2, 128};
constexpr int N = 256, RESULTS = N * ROOM;

static totals *fresh_totals()
{
    return array_of<totals>(4, [](size_t) { return totals{.product = 1, .both = ~0u, .up = 40, .tickets = 5}; });
}

static void compare_numbers()
{
    SAME(halves, pair, reals<__half>(3 * N, 9), zeros<__half>(RESULTS));
    SAME(bfloats, pair, reals<__nv_bfloat16>(3 * N, 9), zeros<__nv_bfloat16>(RESULTS));
    SAME(eight_bit_reals, pair, reals(N, 600), zeros<float>(RESULTS));
    SAME(wide_integers, pair, bits<u64>(2 * N), zeros<u64>(RESULTS));
    SAME(narrow_integers, pair, bits<signed char>(N + 1), bits<short>(N + 1), bits<unsigned>(N + 1),
         zeros<int>(RESULTS));
    /* The two libraries differ by a few units in the last place. */
    SAME(float_functions, pair, reals(2 * N, 8), roughly<float>(RESULTS, 1e-6));
    SAME(double_functions, pair, reals<double>(2 * N, 8), roughly<double>(RESULTS, 2e-15));
    SAME(fast_functions, pair, reals(N, 4), roughly<float>(RESULTS, 1e-6));
}

static void compare_memory()
{
    supply("written", written, sizeof written);
    SAME(spaces, pair, table{-7, {9, -8, 7, -6, 5, -4, 3, -2, 1}, 2.5}, bits<int>(N), zeros<int>(RESULTS));
    SAME(mixed_widths, {2, 128, 2048}, reinterpret_cast<uint4 *>(bits<int>(4 * N)), zeros<uchar4>(N));
    SAME(global_atomics, pair, bits<int>(N), fresh_totals());
    SAME(shared_atomics, pair, bits<int>(N), fresh_totals());
    SAME(narrow_atomics, pair, bits<int>(N), zeros<__half>(8), zeros<__half2>(8), reals<__nv_bfloat16>(N),
         zeros<unsigned short>(N));
    SAME(last_block_sums, {4, 64}, below<int>(N, 1000), zeros<int>(4), zeros<unsigned>(1), zeros<int>(1));
    SAME(spin_lock, pair, below<int>(N, 1000), zeros<int>(1), zeros<int>(1));
    SAME(asynchronous_copies, pair, reinterpret_cast<int4 *>(bits<int>(4 * N)), zeros<int>(RESULTS));
}

static void compare_warps()
{
    SAME(shuffles, pair, bits<u64>(N), zeros<u64>(RESULTS));
    SAME(votes, {8, 32}, bits<unsigned>(N), zeros<unsigned>(RESULTS));
    SAME(votes, pair, bits<unsigned>(N), zeros<unsigned>(RESULTS));
    SAME(matches_and_reductions, pair, bits<unsigned>(N), zeros<unsigned>(RESULTS));
    SAME(shrinking_masks, pair, bits<unsigned>(N), zeros<unsigned>(N));
    SAME(named_barriers, pair, bits<unsigned>(N), zeros<unsigned>(N));
    SAME(bitonic_sort, pair, bits<unsigned>(N));
}

static void compare_calls()
{
    SAME(branching_recursion, pair, bits<unsigned>(N), zeros<unsigned>(N));
    SAME(linear_recursion, pair, bits<unsigned>(N), zeros<unsigned>(N));
    SAME(function_pointers, pair, bits<unsigned>(N + 1), zeros<unsigned>(N));
    SAME(virtual_calls, pair, bits<unsigned>(N), zeros<unsigned>(N));
    SAME(structs_by_value, pair, bits<int>(N), zeros<double>(N));
    SAME(shared_in_a_function, pair, bits<unsigned>(N), zeros<unsigned>(N));
    SAME(messages, pair, below<int>(N, 1000), zeros<int>(N));
    SAME(jumps, pair, bits<unsigned>(N), bits<unsigned>(N));
}

void compare_features()
{
    compare_numbers();
    compare_memory();
    compare_warps();
    compare_calls();
}
