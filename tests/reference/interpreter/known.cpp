/* Launches of the kernels in tests/kernels. Where a kernel checks its bounds, the last block is partial. */
#include "compare.h"

/* It needs the stand-ins for CUDA above. */
#include "known.cu"

thread_local float sums[512];

static const launch line = {4, 96}, plane = {{3, 5}, {16, 8}};
constexpr int N = 333, SIDE = 37;

static float *whole()
{
    return below<float>(8192, 16);
}
static float4 *quads()
{
    return reinterpret_cast<float4 *>(reals());
}

static void compare_elementwise()
{
    SAME(saxpy, line, N, 1.7f, reals(), reals());
    SAME(triad, line, reals<double>(), reals<double>(), reals<double>(), 0.3, N);
    SAME(scale_float4, line, quads(), quads(), 1.1f, N);
    SAME(add_grid_stride, line, reals(), reals(), reals(), 5000);
    SAME(narrow_unrolled, line, bits<short>(5000), bits<char>(5000), 5000);
    SAME(negate_grid_stride_2d, plane, reals(), reals(), 101, 77);
    SAME(decimate, line, reals(), reals(), 7, N);
    SAME(squared_norms, line, reinterpret_cast<particle *>(reals()), reals(), N);
    SAME(reverse, line, bits<int>(N), bits<int>(N), N);
    SAME(fill_unchecked, line, reals(), 2.5f);
    SAME(four_per_thread, {3, 128}, reals(), reals(), 1400);
    SAME(gather, line, reals(), below<int>(N, 8192), reals(), N);
    SAME(scatter, line, reals(), array_of<int>(N, [](size_t i) { return i * 97 % 8192; }), reals(), N);
    SAME(embedding, plane, reals(), below<int>(SIDE, 100), reals(), 45, SIDE);
    SAME(clear_negatives, line, reals(), N);
    SAME(blend, line, reals(), reals(), 0.3f, N);
    SAME(brighten, plane, image{reals(), 45, SIDE, 64});
    /* Every thread reads the first result, so only a thread alone is free of a race. */
    SAME(escape_time, {1, 1}, array_of<int>(1, [](size_t) { return -1; }), 1, 0.01f);
    SAME(double_with_tail, line, reals(), reals(), 5003);
    SAME(fill_by_a_flattened_block, {3, {16, 8}}, reals(), N);
    SAME(scale_each_head, {{3, 4}, 64}, reals(), 150);
    SAME(clear_with_rows_along_x, {{5, 3}, {16, 8}}, reals(), 45, SIDE);
}

static void compare_matrices()
{
    SAME(product_columns_on_x, plane, reals(), reals(), reals(), SIDE, 45, 23);
    SAME(product_rows_on_x, plane, reals<double>(), reals<double>(), reals<double>(), SIDE);
    SAME(product_tiled, {{3, 3}, {16, 16}}, reals(), reals(), reals(), 48);
    SAME(transpose, plane, reals(), reals(), 45, SIDE);
    SAME(transpose_flat, line, reals(), reals(), 19);
    SAME(transpose_tiled, {{2, 2}, {32, 8}}, reals(), reals(), 64);
    SAME(row_sums, line, reals(), reals(), N, 23);
    SAME(column_sums, line, reals(), reals(), 23, N);
    SAME(triangle_sums, {2, 64}, reals(), reals(), 77);
    SAME(warp_per_row, line, reals(), reals(), reals(), 11, N);
    SAME(block_per_row, line, reals(), reals(), N);
    SAME(sparse_product, line, array_of<int>(N + 1, [](size_t i) { return 9 * i + random_bits() % 9; }),
         below<int>(4000, 8192), reals(), reals(), reals(), N);
}

static void compare_polybench()
{
    const launch rows = {2, 32};
    SAME(gemm, plane, SIDE, 1.3f, 0.7f, reals(), reals(), reals());
    SAME(syrk, plane, SIDE, 1.3f, 0.7f, reals(), reals());
    SAME(atax_rows, rows, SIDE, reals(), reals(), reals());
    SAME(atax_columns, rows, SIDE, reals(), reals(), reals());
    SAME(mvt_rows, rows, SIDE, reals(), reals(), reals());
    SAME(mvt_columns, rows, SIDE, reals(), reals(), reals());
    SAME(convolution, plane, SIDE, reals(), reals());
    SAME(fdtd_ey, plane, SIDE, 5, reals(), reals(), reals());
    SAME(fdtd_ex, plane, SIDE, reals(), reals());
}

static void compare_reductions()
{
    SAME(tree_sum, {3, 128, 512}, reals(), reals(), N);
    SAME(interleaved_sum, {3, 128}, reals(), reals(), N);
    SAME(dot_fixed_tree, {2, 512}, whole(), whole(), whole(), 5000);
    SAME(shuffle_sum, line, whole(), whole(), N);
    SAME(atomic_sum, line, whole(), whole(), N);
    SAME(histogram, line, bits<unsigned char>(N), below<int>(256, 9), N);
    SAME(shared_histogram, line, bits<unsigned>(N), below<int>(512, 9), N);
    SAME(all_pairs, {2, 64}, quads(), reals(), 101);
    SAME(sum_of_four_warps, {3, 128}, whole(), whole(), N);
    SAME(row_sums_of_eight_warps, {3, 256}, reals(), reals(), 777);
    SAME(row_sums_by_a_fixed_tree, {3, 512}, reals(), reals(), 777);
    SAME(rows_stacked_in_a_block, {3, {32, 4}}, reals(), reals(), 11, N);
    SAME(four_rows_to_a_block, {3, {64, 4}}, reals());
    SAME(column_sums_in_slices, {3, {16, 8}}, whole(), whole(), 50, 45);
}

static void compare_stencils()
{
    SAME(five_point, plane, reals(), reals(), 45, SIDE);
    SAME(seven_point, {{3, 3, 3}, {8, 5, 3}}, reals<double>(), reals<double>(), 21, 13, 8);
    SAME(march_along_z, plane, reals(), reals(), SIDE, 5);
    SAME(clamped_blur, plane, bits<unsigned char>(2000), bits<unsigned char>(2000), 45, SIDE, 3);
    SAME(periodic, line, reals(), reals(), N);
    SAME(lagged_difference, line, reals(), reals(), N, 5);
    memcpy(weights, reals(9), sizeof weights);
    supply("weights", weights, sizeof weights);
    SAME(filter_with_halo, {3, 128}, reals() + 4, reals());
    SAME(overlapping_tiles, {{3, 3}, {16, 16}}, reals(), reals(), SIDE);
    SAME(flattened_volume, line, reals(), reals(), 7);
    SAME(box_of_any_radius, plane, reals(), reals(), 45, SIDE, 2);
}

void compare_known_kernels()
{
    compare_elementwise();
    compare_matrices();
    compare_polybench();
    compare_reductions();
    compare_stencils();
}
