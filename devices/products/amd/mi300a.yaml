# The whole GPU, unpartitioned. The L2 is the sum over its 6 dies (XCDs); the tools report the 4 MiB of one.
format: 1
name: MI300A
extends: gfx942
aliases: [MI300A Accelerator, MI300A_A1]
sm_count: 228
clock_mhz: 2100
memory_bandwidth_gbs: 5324.8
memory: 128GiB
l2_cache: 24MiB
l3_cache: 256MiB
sustained_bandwidth_gbs: 3034
l2_latency_ns: 102
dram_latency_ns: 389
sources:
  - keys: [sm_count, l2_cache, l3_cache, memory]
    from: AMD's table in https://github.com/ROCm/ROCm, file docs/reference/gpu-arch-specs.rst
  - keys: [clock_mhz, memory_bandwidth_gbs]
    from: >-
      rocprofiler-compute's system table in https://github.com/amd/HPCTrainingExamples, a file sysinfo.csv under
      .OmniperfExamples-OpenMP/Fortran
  - keys: [sustained_bandwidth_gbs, l2_latency_ns, dram_latency_ns]
    basis: measured
    from: >-
      Dominik Ernst's https://github.com/RRZE-HPC/gpu-benches, folders gpu-stream (the peak of its triad), gpu-latency
