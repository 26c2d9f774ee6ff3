# The 10 GB board. The 12 GB board has the same name and 70 SMs.
format: 1
name: RTX 3080
extends: sm_86
aliases: [RTX 3080 10GB]
sm_count: 68
clock_mhz: 1710
memory_bandwidth_gbs: 760.1
memory: 10000MiB
l2_cache: 5MiB
sustained_bandwidth_gbs: 699
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/RTX3080_deviceQuery.py (bandwidth derived as 2 x
      9501 MHz x 320 bits / 8)
  - keys: [sustained_bandwidth_gbs]
    basis: measured
    from: >-
      The largest array addition in Konstantinos Petridis's
      https://github.com/R100001/Programming-Massively-Parallel-Processors
