format: 1
name: L4
extends: sm_89
sm_count: 58
clock_mhz: 2040
memory_bandwidth_gbs: 300
memory: 22478MiB
l2_cache: 48MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/L4_deviceQuery.py (bandwidth derived as 2 x 6251
      MHz x 192 bits / 8)
