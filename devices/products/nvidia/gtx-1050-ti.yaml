format: 1
name: GTX 1050 Ti
extends: sm_61
sm_count: 6
clock_mhz: 1392
memory_bandwidth_gbs: 112.1
memory: 4039MiB
l2_cache: 1MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/GTX1050Ti_deviceQuery.py (bandwidth derived as 2 x
      3504 MHz x 128 bits / 8)
