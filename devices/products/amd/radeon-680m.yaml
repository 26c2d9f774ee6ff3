# No memory or bandwidth, because they are the machine's own. The driver calls this GPU "AMD Radeon Graphics", as it
# does many others, so that is no alias.
format: 1
name: Radeon 680M
extends: gfx1035
sm_count: 12
clock_mhz: 2200
l2_cache: 2MiB
sources:
  - keys: [sm_count, clock_mhz, l2_cache]
    from: >-
      rocminfo output in https://github.com/pelagos-consulting/HIP_Course, file
      course_material/L5_Profiling/rocprof_trace/result.sysinfo.txt (a Ryzen 7 6800H)
