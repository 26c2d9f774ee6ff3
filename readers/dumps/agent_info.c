/* rocprofv3's agent_info.csv, a row for each CPU and GPU. */
#include <string.h>

#include "readers/dumps/dump.h"
#include "support/csv.h"
#include "support/error.h"
#include "support/number.h"

static bool recognise(const char *head)
{
    return strcasestr(head, "Agent_Type") && strcasestr(head, "Cu_Count");
}

static lf_status read_gpu(lf_dump *dump, const lf_csv_row *header, const lf_csv_row *row, int64_t line, lf_error *error)
{
    if (row->count < header->count)
        return lf_fail_at(error, dump->path, line, "the row has %zu of the %zu columns", row->count, header->count);
    if (strcmp(lf_csv_cell(row, lf_csv_column(header, "Agent_Type")), "GPU") != 0)
        return LF_OK;
    lf_dumped_gpu *gpu;
    LF_TRY(lf_dump_add_gpu(dump, line, &gpu, error));
    const char *name = lf_csv_cell(row, lf_csv_column(header, "Product_Name"));
    const char *arch = lf_csv_cell(row, lf_csv_column(header, "Name"));
    gpu->name = *name ? lf_arena_string(dump->arena, name) : NULL;
    gpu->arch = *arch ? lf_arena_string(dump->arena, arch) : NULL;
    const struct {
        const char *column;
        int64_t *figure;
        int64_t scale;
    } figures[] = {
        {"Logical_Node_Id", &gpu->id, 1},
        {"Cu_Count", &gpu->sm_count, 1},
        {"Max_Engine_Clk_Fcompute", &gpu->clock_mhz, 1},
        {"Wave_Front_Size", &gpu->warp_size, 1},
        {"Max_Waves_Per_Cu", &gpu->warps_per_sm, 1},
        {"Lds_Size_In_Kb", &gpu->smem_per_block, 1024},
    };
    for (size_t i = 0; i < LF_COUNT(figures); i++) {
        const char *cell = lf_csv_cell(row, lf_csv_column(header, figures[i].column));
        int64_t figure;
        if (!*cell)
            continue;
        if (!lf_parse_count(cell, &figure))
            return lf_fail_at(error, dump->path, line, "%s is '%s', and must be a whole number", figures[i].column,
                              cell);
        *figures[i].figure = lf_saturating_multiply(figure, figures[i].scale);
    }
    return LF_OK;
}

static lf_status read_rows(lf_source *source, lf_dump *dump, lf_csv_row *header, lf_csv_row *row, lf_error *error)
{
    char delimiter = ',';
    for (const char *line; (line = lf_dump_line(dump, source));) {
        if (recognise(line)) {
            delimiter = lf_csv_delimiter(line);
            LF_TRY(lf_csv_split(source, line, delimiter, false, header, error));
        } else if (header->count > 0) {
            LF_TRY(lf_csv_split(source, line, delimiter, false, row, error));
            /* A lone cell is a caption, unless it is all that is left of a row. */
            if (!lf_csv_row_blank(row) && (row->count > 1 || lf_is_digit(row->cells[0][0])))
                LF_TRY(read_gpu(dump, header, row, lf_source_line_number(source), error));
        }
    }
    return LF_OK;
}

static lf_status read_dump(lf_source *source, lf_dump *dump, lf_error *error)
{
    lf_csv_row header = {0}, row = {0};
    const lf_status status = read_rows(source, dump, &header, &row, error);
    lf_csv_row_free(&header);
    lf_csv_row_free(&row);
    return status;
}

const lf_dump_format lf_agent_info_format = {"rocprofv3 agent_info", recognise, read_dump};
