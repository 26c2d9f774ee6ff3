format: 1
name: MI210
extends: gfx90a
sm_count: 104
clock_mhz: 1700
memory_bandwidth_gbs: 1638.4
memory: 64GiB
l2_cache: 8MiB
sustained_bandwidth_gbs: 1232
l2_latency_ns: 149
dram_latency_ns: 404
launch_us: 2.12
dispatch_blocks_per_ns: 0.828
sources:
  - keys: [sm_count, clock_mhz, l2_cache]
    from: rocminfo output in https://github.com/hpcgarage/spatter, file build-debug/results.sysinfo.txt
  - keys: [memory_bandwidth_gbs]
    from: >-
      rocprofiler-compute's system table in https://github.com/ROCm/rocprofiler-compute, file
      tests/workloads/no_roof_TA_CPC/mi200/sysinfo.csv
  - keys: [sustained_bandwidth_gbs, l2_latency_ns, dram_latency_ns, launch_us, dispatch_blocks_per_ns]
    basis: measured
    from: >-
      Dominik Ernst's https://github.com/RRZE-HPC/gpu-benches, folders gpu-stream (the peak of its triad), gpu-latency,
      gpu-small-kernels
  - keys: [memory]
    from: AMD's table in https://github.com/ROCm/ROCm, file docs/reference/gpu-arch-specs.rst
