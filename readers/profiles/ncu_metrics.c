#include "readers/profiles/ncu_metrics.h"

/* clang-format off */
static const lf_title TITLES[] = {
    {"Kernel Name", LF_F_NAME}, {"Demangled Name", LF_F_NAME}, {"Function Name", LF_F_NAME},
    {"ID", LF_F_ID}, {"Process ID", LF_F_PROCESS}, {"Invocations", LF_F_CALLS},
    {"Metric Name", LF_F_METRIC}, {"Metric Unit", LF_F_UNIT}, {"Metric Value", LF_F_VALUE}, {"Average", LF_F_VALUE},
    {"Stream", LF_F_STREAM}, {"launch__stream_id", LF_F_STREAM},
    {"Device", LF_F_DEVICE_ID}, {"device__attribute_device_index", LF_F_DEVICE_ID},
    {"Device Name", LF_F_DEVICE}, {"device__attribute_display_name", LF_F_DEVICE},
    {"CC", LF_F_ARCH},
    {"device__attribute_compute_capability_major", LF_F_CC_MAJOR},
    {"device__attribute_compute_capability_minor", LF_F_CC_MINOR},
    {"# SMs", LF_F_SM_COUNT}, {"launch__sm_count", LF_F_SM_COUNT},
    {"device__attribute_multiprocessor_count", LF_F_SM_COUNT},
    {"Grid Size", LF_F_GRID}, {"launch__grid_size", LF_F_GRID},
    {"launch__grid_dim_x", LF_F_GRID_X}, {"launch__grid_dim_y", LF_F_GRID_Y}, {"launch__grid_dim_z", LF_F_GRID_Z},
    {"Block Size", LF_F_BLOCK}, {"launch__block_size", LF_F_BLOCK},
    {"launch__block_dim_x", LF_F_BLOCK_X}, {"launch__block_dim_y", LF_F_BLOCK_Y}, {"launch__block_dim_z", LF_F_BLOCK_Z},
    {"Cluster Size", LF_F_CLUSTER}, {"launch__cluster_size", LF_F_CLUSTER},
    {"launch__cluster_dim_x", LF_F_CLUSTER_X}, {"launch__cluster_dim_y", LF_F_CLUSTER_Y},
    {"launch__cluster_dim_z", LF_F_CLUSTER_Z},
    {"Registers Per Thread", LF_F_REGS}, {"launch__registers_per_thread", LF_F_REGS}, {"# Registers", LF_F_REGS},
    {"launch__barrier_count", LF_F_BARRIERS},
    {"Static Shared Memory Per Block", LF_F_STATIC_SMEM}, {"launch__shared_mem_per_block_static", LF_F_STATIC_SMEM},
    {"Dynamic Shared Memory Per Block", LF_F_DYNAMIC_SMEM}, {"launch__shared_mem_per_block_dynamic", LF_F_DYNAMIC_SMEM},
    {"Shared Memory Configuration Size", LF_F_CARVEOUT}, {"launch__shared_mem_config_size", LF_F_CARVEOUT},
    {"Duration", LF_F_MEAN_TIME}, {"gpu__time_duration.sum", LF_F_MEAN_TIME}, {"gpu__time_duration.avg", LF_F_MEAN_TIME},
    {"Theoretical Occupancy", LF_F_STATED_OCCUPANCY}, {"sm__maximum_warps_per_active_cycle_pct", LF_F_STATED_OCCUPANCY},
    {"Achieved Occupancy", LF_F_ACHIEVED_OCCUPANCY},
    {"sm__warps_active.avg.pct_of_peak_sustained_active", LF_F_ACHIEVED_OCCUPANCY},
    {"DRAM Throughput", LF_F_DRAM_BUSY}, {"SOL DRAM", LF_F_DRAM_BUSY}, {"SOL FB", LF_F_DRAM_BUSY},
    {"gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed", LF_F_DRAM_BUSY},
    {"dram__throughput.avg.pct_of_peak_sustained_elapsed", LF_F_DRAM_BUSY},
    {"gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed", LF_F_MEMORY_BUSY},
    {"Memory", LF_F_MEMORY_BUSY}, {"Memory Throughput", LF_F_MEMORY_BUSY},
    {"Compute (SM) Throughput", LF_F_COMPUTE_BUSY}, {"Compute Throughput", LF_F_COMPUTE_BUSY}, {"SM", LF_F_COMPUTE_BUSY},
    {"sm__throughput.avg.pct_of_peak_sustained_elapsed", LF_F_COMPUTE_BUSY},
    {0},
};
/* clang-format on */

const lf_dialect lf_ncu_dialect = {
    .titles = TITLES,
    .clues = {"Kernel Name", "Function Name", "Kernel_Name"},
    .needs = {LF_HAS(NAME) | LF_HAS(METRIC) | LF_HAS(VALUE), LF_HAS(NAME) | LF_HAS(ID) | LF_HAS(STREAM),
              LF_HAS(NAME) | LF_HAS(ID) | LF_HAS(BLOCK)},
    .kilo = 1000,
    .multiline = true,
};

static void end_launch(lf_ncu_launches *launches)
{
    lf_profile_row row;
    if (!launches->open)
        return;
    if (lf_entry_to_row(&launches->entry, &row))
        lf_entry_add(&launches->entry, &row);
    if (launches->fewest_metrics == 0 || launches->metrics < launches->fewest_metrics)
        launches->fewest_metrics = launches->metrics;
}

void lf_ncu_begin_launch(lf_ncu_launches *launches)
{
    end_launch(launches);
    lf_entry_clear(&launches->entry);
    launches->open = true;
    launches->metrics = 0;
}

lf_status lf_ncu_finish(lf_ncu_launches *launches)
{
    /* One run collects the same metrics for every launch. */
    launches->entry.profile->cut_off |= launches->metrics < launches->fewest_metrics;
    end_launch(launches);
    return lf_entry_finish(&launches->entry);
}
