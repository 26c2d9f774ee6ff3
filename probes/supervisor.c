/*
 * After a memory fault in a kernel, CUDA refuses the process all further work, and ROCm aborts it. So a child measures,
 * and sends its record with each report of progress. If it fails or falls silent, another goes on with the next probe.
 */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "probes/run.h"
#include "runtime/child.h"
#include "support/clock.h"
#include "support/error.h"

/* The record follows it, as JSON. */
typedef struct child_report {
    int64_t probe, done, total; /* a total of 0 marks the first and last reports, which are no progress */
    int64_t started;
    size_t length;
} child_report;

typedef struct child_link {
    lf_run *run;
    int reader, writer;
    bool silent; /* the child has sent nothing for as long as it may */
} child_link;

/* A caller may have closed its standard streams, whose numbers the child takes for its output. */
static int above_standard_streams(int descriptor)
{
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

static bool connect_ends(child_link *link)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    link->reader = above_standard_streams(ends[0]);
    link->writer = above_standard_streams(ends[1]);
    if (link->reader >= 0 && link->writer >= 0)
        return true;
    if (link->reader >= 0 || link->writer >= 0)
        close((int)lf_max(link->reader, link->writer));
    return false;
}

static void send_bytes(int pipe, const void *data, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        const ssize_t count = write(pipe, (const char *)data + sent, size - sent);
        if (count < 0 && errno != EINTR)
            _exit(1); /* the parent is gone, so nobody wants the rest */
        sent += (size_t)lf_max(count, 0);
    }
}

/* It counts short waits and not the clock, so that a job which was suspended has not hung. */
static bool await_bytes(child_link *link)
{
    const int step_ms = 100;
    for (int64_t waited_ms = 0; (double)waited_ms < 1000 * link->run->options.timeout_s;) {
        const int ready = poll(&(struct pollfd){.fd = link->reader, .events = POLLIN}, 1, step_ms);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return true;
        waited_ms += ready == 0 ? step_ms : 1;
    }
    link->silent = true;
    return false;
}

static bool receive_bytes(child_link *link, void *data, size_t size)
{
    for (size_t received = 0; received < size;) {
        if (!await_bytes(link))
            return false;
        const ssize_t count = read(link->reader, (char *)data + received, size - received);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        received += (size_t)lf_max(count, 0);
    }
    return true;
}

static lf_status send_report(const child_link *link, int64_t done, int64_t total, lf_error *error)
{
    const char *json;
    if (lf_arena_failed(lf_arena_of(link->run->record)))
        return lf_fail_memory(error);
    LF_TRY(lf_record_to_json(link->run->record, &json, error));
    const child_report report = {link->run->probe, done, total, link->run->started, strlen(json)};
    send_bytes(link->writer, &report, sizeof report);
    send_bytes(link->writer, json, report.length);
    lf_free(json);
    return LF_OK;
}

static void send_progress(void *link, const char *probe, int64_t done, int64_t total)
{
    (void)probe;
    send_report(link, done, total, NULL);
}

static lf_status measure(void *context, lf_error *error)
{
    const child_link *link = context;
    lf_run *run = link->run;
    close(link->reader);
    run->options.progress = send_progress;
    run->options.progress_context = context;
    run->disposable = true;
    const lf_status status = lf_run_here(run, error);
    if (lf_record_has_begun(run->record))
        LF_TRY(send_report(link, 0, 0, error));
    return status;
}

/* Leaves in `latest` the last record that came whole, for free(). */
static void follow(child_link *link, char **latest)
{
    const lf_measure_options *options = &link->run->options;
    for (child_report next; receive_bytes(link, &next, sizeof next);) {
        char *json = calloc(next.length + 1, 1);
        if (!json || !receive_bytes(link, json, next.length)) {
            free(json);
            return;
        }
        free(*latest);
        *latest = json;
        link->run->probe = (lf_probe)next.probe;
        link->run->started = next.started;
        if (options->progress && next.total > 0)
            options->progress(options->progress_context, lf_probe_name(link->run->probe), next.done, next.total);
    }
}

static lf_status adopt_record(lf_run *run, const char *json, lf_error *error)
{
    const lf_buffer buffer = {"the measurements", json, strlen(json)};
    const lf_record *record;
    LF_TRY(lf_record_read((lf_buffers){.items = &buffer, .count = 1}, buffer.name, &record, error));
    lf_free(run->record);
    run->record = (lf_record *)record;
    return LF_OK;
}

/* The child's own failure, if any, goes into `trouble`, and a hang is counted. */
static lf_status run_child(lf_run *run, int *hangs, lf_error *trouble, lf_error *error)
{
    child_link link = {.run = run};
    if (!connect_ends(&link))
        return lf_fail(error, LF_ERROR_VENDOR, "cannot make a pipe: %s", strerror(errno));
    lf_child child;
    char *json = NULL;
    const bool started = lf_child_start(&child, measure, &link, "the measuring process", trouble) == LF_OK;
    close(link.writer);
    follow(&link, &json);
    if (started && lf_child_finish_within(&child, link.silent ? 0 : run->options.timeout_s, trouble) == LF_OK)
        trouble->status = LF_OK;
    close(link.reader);
    *hangs += link.silent;
    const lf_status status = json ? adopt_record(run, json, error) : LF_OK;
    free(json);
    return status;
}

static lf_status run_in_children(lf_run *run, lf_error *error)
{
    for (int hangs = 0; run->probe < LF_PROBE_COUNT; run->probe++) {
        /* A driver that has hung twice, or before any kernel ran, would only hang again. */
        if (hangs >= (run->started ? 2 : 1)) {
            run->record->probes[run->probe].problem = "not run, because the driver hangs";
            continue;
        }
        lf_error trouble;
        LF_TRY(run_child(run, &hangs, &trouble, error));
        if (trouble.status == LF_OK)
            break;
        const bool has_record = run->started || (hangs > 0 && lf_record_has_begun(run->record));
        /* A driver or compiler that crashes at once is as good as none. */
        if (!has_record && trouble.status == LF_ERROR_VENDOR)
            return lf_fail(error, LF_ERROR_NO_GPU, "cannot start the driver and compile the probes: %s",
                           trouble.message);
        if (!has_record)
            return lf_fail(error, trouble.status, "%s", trouble.message);
        run->record->probes[run->probe].problem = lf_arena_string(lf_arena_of(run->record), trouble.message);
    }
    return LF_OK;
}

lf_status lf_run_probes(const lf_catalog *catalog, const lf_measure_options *options,
                        const lf_workload_planner *planner, const lf_record **record, lf_error *error)
{
    const int64_t start = lf_now_ns();
    lf_run run = {.catalog = catalog, .options = *options, .planner = planner, .record = lf_record_new()};
    if (!run.record)
        return lf_fail_memory(error);
    if (!(options->timeout_s > 0))
        run.options.timeout_s = options->quick ? 20 : 30;
    /* Neither CUDA nor HIP works in the child of a process that has started it. */
    const lf_status status = lf_driver_is_loaded() ? lf_run_here(&run, error) : run_in_children(&run, error);
    run.record->seconds = round((double)(lf_now_ns() - start) / 1e8) / 10;
    LF_TRY(lf_arena_finish(run.record, status, error));
    *record = run.record;
    return LF_OK;
}
