/* Analyses every kernel in the PTX of some libraries: how many accesses resolve, and how time grows with length. */
#include <stdio.h>
#include <time.h>

#include "analysis/traits/analysis.h"
#include "readers/binaries/ptx_texts.h"
#include "readers/ptx/module.h"

enum {
    CLASSES = 5,
    SMALLEST_CLASS = 4096, /* bytes of PTX; each further class is four times as long */
    MEGABYTE = 1000000
};

typedef struct tally {
    int64_t kernels, bytes;
    double seconds, slowest;
} tally;

typedef struct corpus {
    int64_t modules, bytes, failures;
    int64_t idle; /* kernels that have global accesses, of which the counted block made none */
    tally classes[CLASSES];
    lf_access_census census;
} corpus;

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void analyse(corpus *all, const lf_ptx *ptx, size_t index)
{
    const int64_t bytes = (int64_t)LF_ITEMS(lf_ptx_kernel, ptx->kernels)[index]->body_size;
    const lf_code_analysis *analysis;
    lf_error error;
    const double start = cpu_seconds();
    if (lf_ptx_analyse(ptx, index, NULL, &analysis, &error) != LF_OK) {
        fprintf(stderr, "%s\n", error.message);
        all->failures++;
        return;
    }
    const double seconds = cpu_seconds() - start;
    int size = 0;
    while (size + 1 < CLASSES && bytes >= (int64_t)SMALLEST_CLASS << 2 * size)
        size++;
    tally *t = &all->classes[size];
    *t = (tally){t->kernels + 1, t->bytes + bytes, t->seconds + seconds, seconds > t->slowest ? seconds : t->slowest};
    all->census.resolved += analysis->census->resolved;
    all->census.symbolic += analysis->census->symbolic;
    all->census.gathers += analysis->census->gathers;
    all->census.unreached += analysis->census->unreached;
    all->idle += analysis->access_count == 0 && analysis->census->unreached > 0;
    lf_free(analysis);
}

static bool visit(void *context, const lf_ptx_text *text)
{
    corpus *all = context;
    const lf_ptx *ptx;
    lf_error error;
    all->modules++;
    all->bytes += (int64_t)text->length;
    if (lf_ptx_parse(text->path, text->text, text->length, &ptx, &error) != LF_OK) {
        fprintf(stderr, "%s\n", error.message);
        all->failures++;
        return true;
    }
    for (size_t i = 0; i < lf_ptx_kernel_count(ptx); i++)
        analyse(all, ptx, i);
    lf_free(ptx);
    return true;
}

static void report(const char *path, const corpus *all, double seconds)
{
    const lf_access_census *c = &all->census;
    const int64_t accesses = c->resolved + c->symbolic + c->gathers + c->unreached;
    const double percent = 100.0 / (double)lf_max(accesses, 1);
    printf("%s: %lld modules, %.1f MB of PTX, %lld failures, %.1f s of CPU\n", path, (long long)all->modules,
           (double)all->bytes / MEGABYTE, (long long)all->failures, seconds);
    printf("  %lld global accesses: %.1f%% resolved, %.1f%% given their arguments, %.1f%% gathers, %.1f%% unreached\n",
           (long long)accesses, percent * (double)c->resolved, percent * (double)c->symbolic,
           percent * (double)c->gathers, percent * (double)c->unreached);
    printf("  %lld kernels reach none of theirs\n", (long long)all->idle);
    printf("  %10s %8s %8s %10s %11s\n", "from (KiB)", "kernels", "MB", "ms per MB", "slowest ms");
    for (int size = 0; size < CLASSES; size++) {
        const tally *t = &all->classes[size];
        if (t->kernels > 0)
            printf("  %10d %8lld %8.1f %10.0f %11.0f\n", size ? SMALLEST_CLASS / 1024 << 2 * (size - 1) : 0,
                   (long long)t->kernels, (double)t->bytes / MEGABYTE, 1e3 * t->seconds * MEGABYTE / (double)t->bytes,
                   1e3 * t->slowest);
    }
}

int main(int count, char **arguments)
{
    bool sound = count > 1;
    for (int i = 1; i < count; i++) {
        corpus all = {0};
        lf_error error;
        const double start = cpu_seconds();
        if (lf_walk_ptx(LF_NO_BUFFERS, arguments[i], visit, &all, &error) != LF_OK) {
            fprintf(stderr, "%s\n", error.message);
            all.failures++;
        }
        report(arguments[i], &all, cpu_seconds() - start);
        sound &= all.failures == 0 && all.modules > 0;
    }
    return sound ? 0 : 1;
}
