/* Triton keeps NAME.json beside each NAME.cubin, .hsaco or .ptx, with the launch that its runtime will make. */
#include "readers/binaries/binary.h"
#include "support/error.h"
#include "support/file.h"
#include "support/json_reader.h"

enum {
    NVIDIA_WARP_SIZE = 32,
    MAX_WARPS = 64,
    MAX_CLUSTER = 64
};

typedef struct triton_launch {
    int64_t warps, blocks, dynamic_smem, tensor_memory;
} triton_launch;

static lf_status read_launch(lf_source *source, triton_launch *launch, lf_error *error)
{
    static const lf_json_key keys[] = {
        LF_JSON_KEY("num_warps"), LF_JSON_KEY("num_ctas"), LF_JSON_KEY("shared"), LF_JSON_KEY("tmem_size"), {0}};
    int64_t *const figures[] = {&launch->warps, &launch->blocks, &launch->dynamic_smem, &launch->tensor_memory};
    lf_json_reader json = lf_json_start(source);
    /* Any other file of that name is not Triton's, such as the one that a shell has just opened for our output. */
    const bool is_object = lf_json_peek(&json) == '{' && lf_json_enter_object(&json);
    for (int key; is_object && (key = lf_json_member(&json, keys)) != LF_JSON_END;) {
        const int64_t value = lf_json_read_count(&json);
        *figures[key] = value <= INT32_MAX ? value : LF_UNKNOWN;
    }
    bool cut_off = false;
    const lf_status status = lf_json_finish(&json, LF_OK, &cut_off, error);
    if (is_object && status != LF_OK)
        return status;
    LF_TRY(lf_source_status(source, error));
    return cut_off ? lf_fail_at(error, lf_source_name(source), json.line, "the JSON is cut off") : LF_OK;
}

static void apply_launch(lf_kernel_record *record, const triton_launch *launch)
{
    lf_kernel *kernel = &record->kernel;
    record->built.dynamic_smem = launch->dynamic_smem;
    kernel->opt_in = kernel->nonportable_clusters = true;
    if (launch->tensor_memory > 0)
        kernel->tensor_memory = launch->tensor_memory;
    /* The code's own figure comes first: warp specialisation adds warps. */
    if (!lf_known(kernel->required_block.x) && launch->warps >= 1 && launch->warps <= MAX_WARPS)
        kernel->required_block = lf_shape_1d(launch->warps * lf_or(kernel->wave_size, NVIDIA_WARP_SIZE));
    if (!lf_known(record->built.required_cluster.x) && launch->blocks > 1 && launch->blocks <= MAX_CLUSTER)
        kernel->required_cluster = record->built.required_cluster = lf_shape_1d(launch->blocks);
}

void lf_read_triton_launch(lf_build *build, const lf_source *code, const char *path, size_t first)
{
    if (first == build->kernels.count ||
        !(lf_ends_with(path, ".cubin") || lf_ends_with(path, ".hsaco") || lf_ends_with(path, ".ptx")))
        return;
    const int stem = (int)(strrchr(path, '.') - path);
    const char *beside = lf_arena_printf(build->arena, "%.*s.json", stem, path);
    const lf_source *archive = lf_source_archive(code);
    const bool packed = archive && lf_source_members(archive).count > 0;
    /* A buffer lies in no folder, so only another buffer is beside it. */
    if (packed ? !lf_source_exists(archive, beside)
               : !lf_find_buffer(build->buffers, beside) && !(lf_source_plain_path(code) && lf_is_file(beside)))
        return;
    lf_source *source = NULL;
    triton_launch launch = {LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN, LF_UNKNOWN};
    lf_error error;
    if ((packed ? lf_source_open_in(archive, beside, &source, &error)
                : lf_open_input(build->buffers, beside, &source, &error)) != LF_OK ||
        read_launch(source, &launch, &error) != LF_OK)
        lf_list_printf(build->arena, &build->problems, "%s", error.message);
    else if (lf_known(launch.warps))
        for (size_t i = first; i < build->kernels.count; i++)
            apply_launch(build->kernels.items[i], &launch);
    lf_source_close(source);
}
