format: 1
name: A30 MIG 2g.12gb
extends: sm_80
aliases: [A30 2g.12gb]
sm_count: 28
clock_mhz: 1440
memory_bandwidth_gbs: 466.6
memory: 12GiB
l2_cache: 12MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache]
    from: >-
      The GPU table of the Nsight Systems export in https://github.com/IllusiveAldebaran/nussinov-gpu, file
      report1.sqlite
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
