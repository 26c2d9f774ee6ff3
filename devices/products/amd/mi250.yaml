# One of the two dies (GCDs) in the module, as HIP sees it. Some drivers print "MI250X/MI250", and then only the CU
# count tells the two apart.
format: 1
name: MI250
extends: gfx90a
default_for: [MI250X/MI250]
sm_count: 104
clock_mhz: 1700
memory_bandwidth_gbs: 1638.4
memory: 64GiB
l2_cache: 8MiB
sources:
  - keys: [sm_count, clock_mhz, l2_cache]
    from: >-
      rocminfo output in https://github.com/amd/HPCTrainingExamples, a file results.sysinfo.txt under
      rocm-blogs-codes/seismic-stencils
  - keys: [memory_bandwidth_gbs]
    from: >-
      rocprofiler-compute's system table in https://github.com/ROCm/rocprofiler-compute, file
      tests/workloads/no_roof_TA_CPC/mi200/sysinfo.csv (a gfx90a die with 104 CUs)
  - keys: [memory]
    from: AMD's table in https://github.com/ROCm/ROCm, file docs/reference/gpu-arch-specs.rst (half of the module's)
