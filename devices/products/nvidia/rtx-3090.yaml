format: 1
name: RTX 3090
extends: sm_86
sm_count: 82
clock_mhz: 1695
memory_bandwidth_gbs: 936.1
memory: 24154MiB
l2_cache: 6MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/RTX3090_deviceQuery.py (bandwidth derived as 2 x
      9751 MHz x 384 bits / 8)
