/* The figures of a device that decide how long work takes, as opposed to what fits. Any may be LF_UNKNOWN. */
#ifndef MODEL_PERFORMANCE_H
#define MODEL_PERFORMANCE_H

#include <stdint.h>

/* devices/keys.c gives the meaning of each. Figures "per SM" are per CU on AMD. */
typedef struct lf_performance {
    int64_t clock_mhz;
    double memory_bandwidth_gbs;
    int64_t memory, l1_cache, l2_cache, l3_cache;
    int64_t cache_line, cache_sector;
    int64_t fp32_lanes_per_sm, fp64_lanes_per_sm, memory_lanes_per_sm;
    double l2_bytes_per_clock, dram_bytes_per_clock;
    double launch_us;
    double dispatch_blocks_per_ns;
    double l2_latency_ns, dram_latency_ns;
    double sustained_bandwidth_gbs;
} lf_performance;

#endif
