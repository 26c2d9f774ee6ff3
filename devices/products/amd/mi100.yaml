format: 1
name: MI100
extends: gfx908
sm_count: 120
clock_mhz: 1502
memory_bandwidth_gbs: 1228.8
memory: 32GiB
l2_cache: 8MiB
sustained_bandwidth_gbs: 982
l2_latency_ns: 187
dram_latency_ns: 441
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache]
    from: >-
      rocprofiler-compute's system table in https://github.com/ROCm/rocprofiler-compute, file
      tests/workloads/vcopy/MI100/sysinfo.csv
  - keys: [sustained_bandwidth_gbs, l2_latency_ns, dram_latency_ns]
    basis: measured
    from: >-
      Dominik Ernst's https://github.com/RRZE-HPC/gpu-benches, folders gpu-stream (the peak of its triad), gpu-latency
  - keys: [memory]
    from: AMD's table in https://github.com/ROCm/ROCm, file docs/reference/gpu-arch-specs.rst
