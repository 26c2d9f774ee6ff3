format: 1
name: L40S
extends: sm_89
sm_count: 142
clock_mhz: 2520
memory_bandwidth_gbs: 864.1
memory: 45589MiB
l2_cache: 96MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/L40S_deviceQuery.py (bandwidth derived as 2 x 9001
      MHz x 384 bits / 8)
