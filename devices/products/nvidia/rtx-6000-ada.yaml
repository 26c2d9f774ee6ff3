format: 1
name: RTX 6000 Ada
extends: sm_89
aliases: [RTX 6000 Ada Generation]
sm_count: 142
clock_mhz: 2505
memory_bandwidth_gbs: 960.1
memory: 48640MiB
l2_cache: 96MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/RTX6000Ada_x8_deviceQuery.py (bandwidth derived as
      2 x 10001 MHz x 384 bits / 8)
