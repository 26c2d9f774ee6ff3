/* Running the probes: within one process (run.c), and through as many as their faults make needful (supervisor.c). */
#ifndef PROBES_RUN_H
#define PROBES_RUN_H

#include "probes/probes.h"

typedef struct lf_run {
    const lf_catalog *catalog;
    lf_measure_options options;
    const lf_workload_planner *planner;
    lf_record *record;
    lf_probe probe;  /* the first to run, and then the one in hand */
    bool started;    /* a kernel has run */
    bool disposable; /* another process can take over from this one */
} lf_run;

/*
 * Adds to the record, in this process. A probe's failure goes into its log, and the next runs. What fails the call is
 * that no kernel runs at all or, in a disposable process, that the probe in hand has left the GPU unusable.
 */
lf_status lf_run_here(lf_run *run, lf_error *error);

/* lf_measure_gpu, for adopted options. */
lf_status lf_run_probes(const lf_catalog *catalog, const lf_measure_options *options,
                        const lf_workload_planner *planner, const lf_record **record, lf_error *error);

#endif
