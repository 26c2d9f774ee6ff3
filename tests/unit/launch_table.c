#include "advisor/advice/prediction.h"
#include "tests/support/sample_kernels.h"

static const lf_table *read_text(const char *text)
{
    const lf_table *table;
    REQUIRE_OK(lf_table_read(LF_NO_BUFFERS, test_file("table.csv", text), &table, &test_error));
    test_keep(table);
    return table;
}

static void columns_complete_each_other(void)
{
    const lf_table *table = read_text("My sweep\n\nBlock X;block_y;work_items;work_x;launches;flops;duration_us;note\n"
                                      "32;8;6000;100;4;800;12,5;first\n"
                                      ";;;;;;;\n"
                                      "64;;1e6;NA\n");
    REQUIRE(table->row_count == 2);
    const lf_table_row *row = table->rows[0];
    CHECK(lf_shape_equal(row->work, (lf_dim3){100, 60, 1}) && lf_shape_equal(row->launch->grid, (lf_dim3){4, 8, 1}));
    CHECK_NEAR(row->kernel->traits->flops, 200, 0);
    CHECK_NEAR(row->duration_us, 12.5, 0);
    CHECK_TEXT(row->cells[7], "first");
    CHECK_INT(row->kernel->regs, LF_UNKNOWN);
    CHECK_INT(table->rows[1]->grid_blocks, 15625);
    CHECK_INT(table->rows[1]->line, 6);
    CHECK(lf_is_launch_table("a title\r\n\"group\",\"block_x\"\r\n") && !lf_is_launch_table("name,my_block_x\n"));
}

static void the_other_cells_tell_what_a_mark_means(void)
{
    CHECK_NEAR(read_text("block_x;duration_us\n32;1.250\n32;0.125\n")->rows[0]->duration_us, 1.25, 0);
    CHECK_NEAR(read_text("block_x;duration_us\n32;1,250\n")->rows[0]->duration_us, 1.25, 0);
    CHECK_NEAR(read_text("block_x;duration_us\n32;1.250,5\n")->rows[0]->duration_us, 1250.5, 0);
    CHECK_NEAR(read_text("block_x,duration_us\n32,1.250\n")->rows[0]->duration_us, 1.25, 0);
}

static void bad_tables_name_the_line_and_the_cause(void)
{
    static const char *const cases[][2] = {
        {"a,b\n1,2\n", "no header with a column block_x"},
        {"block_x,regs\n32,many\n", ":2: regs is 'many'"},
        {"block_x,regs\n32,1\n,1\n", ":3: block_x is empty"},
        {"block_x,BLOCK_X\n", ":1: the column block_x comes twice"},
        {"block_x,loads\n32,1x4\n", ":2: loads has '1x4'"},
        {"block_x,regs\n32,1,2\n", ":2: the row has 3 cells"},
        {"block_x,regs,flops\n32,1", ":2: the row has 2 cells"},
        {"block_x,regs,format\n32,many,2\n", ":2: format is 2, and this release reads only format 1"},
        {"block_x,grid_x,grid_y,grid_blocks\n32,4,2,4\n", ":2: grid_blocks is 4, but grid_x, grid_y and grid_z make 8"},
        {"block_x,grid_y\n32,4\n", ":2: grid_y and grid_z need grid_x"},
        {"block_x;work_items\n32;4.000\n", ":2: work_items is '4.000'"},
        {"block_x;duration_us\n32;1.250\n32;12,5\n", ":2: duration_us is '1.250', which is ambiguous"},
        {"block_x;flops\n32;980\n32;1.250\n", ":3: flops is '1.250', which is ambiguous"},
        {"block_x;duration_us\n32;12.5\n32;1,250\n", ":3: duration_us is '1,250', which is ambiguous"},
        {"block_x,duration_us\n32,\"1,250\"\n", "may mark thousands or decimals"},
    };
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        const lf_table *table;
        CHECK_INT(lf_table_read(LF_NO_BUFFERS, test_file("bad.csv", cases[i][0]), &table, &test_error), LF_ERROR_INPUT);
        CHECK_CONTAINS(test_error.message, cases[i][1]);
    }
}

static void a_written_table_predicts_as_its_rows_do(void)
{
    uint64_t seed = 7;
    lf_duration direct[200];
    lf_table_row rows[LF_COUNT(direct)];
    const char *failures[LF_COUNT(direct)] = {NULL, "crashed, twice"};
    for (size_t i = 0; i < LF_COUNT(direct); i++) {
        const lf_device *device = random_device(&seed);
        lf_launch launch = LF_LAUNCH_INIT;
        launch.block = lf_shape_1d(random_between(&seed, 1, 512));
        launch.dynamic_smem_per_thread = random_between(&seed, 0, 150);
        lf_table_row row = LF_TABLE_ROW_INIT;
        row.group = "a \"quoted\", odd name";
        row.device = lf_device_name(device);
        row.kernel = random_kernel(&seed);
        row.launch = lf_arena_copy(test_arena(), &launch, sizeof launch);
        row.work = random_work(&seed);
        row.launches = 4;
        direct[i] = (lf_duration)LF_DURATION_INIT;
        REQUIRE_OK(lf_predict(device, row.kernel, &launch, row.work, &direct[i], &test_error));
        rows[i] = row;
    }
    lf_output output = {0};
    lf_write_launch_table(&output, rows, LF_COUNT(rows), "failure", failures);
    const lf_table *table = read_text(lf_text_string(&output.pending));
    lf_text_free(&output.pending);
    CHECK_TEXT(table->columns[table->column_count - 1], "failure");
    CHECK_TEXT(table->rows[1]->cells[table->column_count - 1], failures[1]);
    CHECK_TEXT(table->columns[0], "format");
    CHECK_TEXT(table->rows[0]->cells[0], "1");
    lf_predictions predictions;
    REQUIRE_OK(lf_table_predict(test_arena(), test_catalog(), table, NULL, &predictions, &test_error));
    REQUIRE(predictions.row_count == LF_COUNT(direct));
    CHECK_TEXT(table->rows[0]->group, "a \"quoted\", odd name");
    for (size_t i = 0; i < LF_COUNT(direct); i++) {
        CHECK_INT(lf_known(predictions.rows[i]->rank), direct[i].launchable);
        CHECK_NEAR(predictions.rows[i]->predicted_us, direct[i].us < 0 ? LF_UNKNOWN : 4 * direct[i].us,
                   1e-9 * (direct[i].us + 1));
    }
}

TEST_SUITE(launch_table, TEST(columns_complete_each_other), TEST(the_other_cells_tell_what_a_mark_means),
           TEST(bad_tables_name_the_line_and_the_cause), TEST(a_written_table_predicts_as_its_rows_do))
