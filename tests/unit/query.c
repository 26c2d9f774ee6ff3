/* lf_query as a C caller meets it. */
#include <pthread.h>

#include "runtime/toolkit.h"
#include "tests/support/testing.h"

static const char LOG[] = "ptxas info    : Compiling entry function 'blur' for 'sm_80'\n"
                          "ptxas info    : Used 128 registers, 4096 bytes smem\n";

#define LIST(items, count, type, ...)                                                                                  \
    .items = (const type[]){__VA_ARGS__}, .count = sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define SETTINGS(...) LIST(settings, setting_count, lf_setting, __VA_ARGS__)
#define BUFFERS(...) LIST(buffers, buffer_count, lf_buffer, __VA_ARGS__)
#define OPERAND(name) .operands = (const char *const[]){name}, .operand_count = 1
#define REQUEST(...) (&(lf_request){.size = sizeof(lf_request), .catalog = test_catalog(), __VA_ARGS__})

static lf_buffer buffer(const char *name, const char *text)
{
    return (lf_buffer){name, text, strlen(text)};
}

static const lf_report *query(const char *command, const lf_request *request)
{
    const lf_report *report;
    REQUIRE_OK(lf_query(command, request, &report, &test_error));
    test_keep(report);
    return report;
}

static const char *json_of(const lf_report *report)
{
    const char *text;
    REQUIRE_OK(lf_report_text(report, "json", &text, &test_error));
    test_keep(text);
    return text;
}

static const char *refusal(const char *command, const lf_request *request)
{
    const lf_report *report = &(lf_report){0};
    CHECK_INT(lf_query(command, request, &report, &test_error), LF_ERROR_ARGUMENT);
    CHECK(report == NULL);
    return test_error.message;
}

/* 65,536 registers hold two blocks of 256 threads with 128 each, and no block of 1024. */
static void a_buffer_hides_the_file_of_its_name_and_need_not_outlive_the_call(void)
{
    const char *path = test_file("build.log", "no log");
    char log[sizeof LOG], block[] = "256";
    memcpy(log, LOG, sizeof log);
    const lf_report *report = query("occupancy", REQUEST(SETTINGS({"device", "a100"}, {"block", block}), OPERAND(path),
                                                         BUFFERS(buffer(path, log))));
    memset(log, '#', sizeof log - 1);
    block[0] = '#';
    CHECK(!report->answer_is_no && !report->incomplete);
    CHECK_CONTAINS(json_of(report), "\"blocks_per_sm\": 2,");
    CHECK(query("occupancy", REQUEST(SETTINGS({"device", "a100"}, {"block", "1024"}), OPERAND(test_file("b.log", LOG))))
              ->answer_is_no);
}

/* Without the opt-in, a block has 48 KiB. */
static void a_switch_takes_nothing_true_or_false(void)
{
    const char *const values[] = {NULL, "true", "false"};
    for (size_t i = 0; i < LF_COUNT(values); i++)
        CHECK_INT(query("occupancy", REQUEST(SETTINGS({"device", "a100"}, {"block", "32"}, {"dyn-smem", "64K"},
                                                      {"opt-in", values[i]})))
                      ->answer_is_no,
                  i == 2);
}

static void bad_requests_are_refused_with_the_cause(void)
{
    CHECK_CONTAINS(refusal(NULL, NULL), "needs a command");
    CHECK_CONTAINS(refusal("ocupancy", NULL), "did you mean occupancy");
    CHECK_CONTAINS(refusal("devices", &(lf_request){0}), "_INIT");
    CHECK_CONTAINS(refusal("audit", REQUEST(.setting_count = 1)), "array is NULL");
    CHECK_CONTAINS(refusal("audit", REQUEST(.operand_count = 1)), "array is NULL");
    CHECK_CONTAINS(refusal("audit", REQUEST(.buffer_count = 1)), "array is NULL");
    CHECK_CONTAINS(refusal("audit", REQUEST(OPERAND(NULL))), "operand 0 is NULL");
    CHECK_CONTAINS(refusal("audit", REQUEST(SETTINGS({NULL, "1"}))), "setting 0 has no name");
    CHECK_CONTAINS(refusal("audit", REQUEST(SETTINGS({"--top", "1"}))), "without its leading dashes");
    CHECK_CONTAINS(refusal("audit", REQUEST(SETTINGS({"top", NULL}))), "needs a value");
    CHECK_CONTAINS(refusal("audit", REQUEST(SETTINGS({"top", "1"}, {"top", "2"}))), "given twice");
    CHECK_CONTAINS(refusal("audit", REQUEST(BUFFERS({"a", NULL, 9}))), "buffer 0 has no data");
    CHECK_CONTAINS(refusal("audit", REQUEST(BUFFERS({NULL, "x", 1}))), "buffer 0 has no name");
    CHECK_CONTAINS(refusal("audit", REQUEST(BUFFERS({"a", "x", 1}, {"a", "y", 1}))), "two buffers are named 'a'");

    const lf_report *report = query("occupancy", REQUEST(SETTINGS({"device", "t4"})));
    const char *text = "";
    CHECK_INT(lf_report_text(report, "html", &text, NULL), LF_ERROR_ARGUMENT);
    CHECK(text == NULL);
    CHECK_INT(lf_report_text(report, "json", NULL, NULL), LF_ERROR_ARGUMENT);
}

static void keep_message(void *list, const lf_message *message)
{
    lf_list_printf(test_arena(), list, "%s", message->text);
}

static void messages_arrive_and_stay(void)
{
    lf_list told = {0};
    const lf_report *report =
        query("predict", REQUEST(SETTINGS({"format", "csv"}), OPERAND("t"),
                                 BUFFERS(buffer("t", "device,block_x,work_x,registers\nt4,32,999,8\n")),
                                 .on_message = keep_message, .context = &told));
    REQUIRE(told.count > 0 && told.count == report->message_count);
    CHECK_CONTAINS(told.items[0], "did you mean regs");
    CHECK_TEXT(report->messages[0]->text, told.items[0]);
}

static void *advise(void *request)
{
    const lf_report *report;
    const char *text = NULL;
    if (lf_query("advise", request, &report, NULL) == LF_OK)
        lf_report_text(report, "json", &text, NULL);
    lf_free(report);
    return (void *)text;
}

static void threads_share_a_request(void)
{
    lf_request *request =
        REQUEST(SETTINGS({"device", "a100,a30"}, {"work", "1e6"}), OPERAND("log"), BUFFERS(buffer("log", LOG)));
    const char *alone = json_of(query("advise", request));
    pthread_t threads[4];
    for (size_t i = 0; i < LF_COUNT(threads); i++)
        REQUIRE(pthread_create(&threads[i], NULL, advise, request) == 0);
    for (size_t i = 0; i < LF_COUNT(threads); i++) {
        void *text;
        pthread_join(threads[i], &text);
        CHECK_TEXT(text, alone);
        lf_free(text);
    }
}

/* The database defines ROWS and the header COLUMNS, for 3 * 100 floats. */
static void a_project_may_be_all_in_memory(void)
{
    if (!lf_toolkit_find(test_arena(), "nvcc"))
        SKIP("needs nvcc");
    const lf_request *request = REQUEST(
        SETTINGS({"device", "a100"}, {"compile-commands", "none-such/build/db.json"}), OPERAND("none-such/k.cu"),
        BUFFERS(buffer("none-such/k.cu",
                       "#include <size.h>\n__global__ void k(float *a) { __shared__ float s[ROWS * COLUMNS];"
                       "s[threadIdx.x] = *a; __syncthreads(); *a = s[(int)a[1]]; }\n"),
                buffer("none-such/include/size.h", "#define COLUMNS 100\n"),
                buffer("none-such/build/db.json", "[{\"directory\": \".\", \"file\": \"../k.cu\", "
                                                  "\"command\": \"nvcc -DROWS=3 -I../include -c ../k.cu\"}]")));
    CHECK_CONTAINS(json_of(query("inspect", request)), "\"static_smem\": 1200,");
}

TEST_SUITE(query, TEST(a_buffer_hides_the_file_of_its_name_and_need_not_outlive_the_call),
           TEST(a_switch_takes_nothing_true_or_false), TEST(bad_requests_are_refused_with_the_cause),
           TEST(messages_arrive_and_stay), TEST(threads_share_a_request), TEST(a_project_may_be_all_in_memory))
