format: 1
name: A10
extends: sm_86
sm_count: 72
clock_mhz: 1695
memory_bandwidth_gbs: 600.1
memory: 22503MiB
l2_cache: 6MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/A10_deviceQuery.py (bandwidth derived as 2 x 6251
      MHz x 384 bits / 8)
