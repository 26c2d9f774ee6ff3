# One of the two dies (GCDs) in the module, as HIP sees it.
format: 1
name: MI250X
extends: gfx90a
sm_count: 110
clock_mhz: 1700
memory_bandwidth_gbs: 1638.4
memory: 64GiB
l2_cache: 8MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache]
    from: >-
      rocprofiler-compute's system table in https://github.com/pelagos-consulting/HIP_Course, file
      course_material/L5_Profiling/omniperf_example/workloads/mat_mult/mi200/sysinfo.csv
  - keys: [memory]
    from: AMD's table in https://github.com/ROCm/ROCm, file docs/reference/gpu-arch-specs.rst (half of the module's)
