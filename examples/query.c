/* `launchfit occupancy LOG -d h100,t4 --block 512 --format csv`, for a build log that is only in memory. */
#include <launchfit.h>
#include <stdio.h>

static const char build_log[] = "ptxas info    : Compiling entry function '_Z4blurPKfPfii' for 'sm_75'\n"
                                "ptxas info    : Used 168 registers, 4096 bytes smem\n"
                                "ptxas info    : Compiling entry function '_Z4blurPKfPfii' for 'sm_90'\n"
                                "ptxas info    : Used 96 registers, 4096 bytes smem\n";

static void print(void *file, const char *text, size_t length)
{
    fwrite(text, 1, length, file);
}

int main(void)
{
    const lf_setting settings[] = {{"device", "h100,t4"}, {"block", "512"}};
    const lf_buffer log = {"build.log", build_log, sizeof build_log - 1};
    lf_request request = LF_REQUEST_INIT;
    request.settings = settings;
    request.setting_count = 2;
    request.operands = &log.name;
    request.buffers = &log;
    request.operand_count = request.buffer_count = 1;

    const lf_report *report;
    lf_error error;
    lf_status status = lf_query("occupancy", &request, &report, &error);
    if (status == LF_OK)
        status = lf_report_write(report, "csv", print, stdout, &error);
    if (status != LF_OK)
        fprintf(stderr, "%s\n", error.message);
    lf_free(report);
    return status != LF_OK;
}
