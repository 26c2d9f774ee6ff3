format: 1
name: RTX 2000 Ada
extends: sm_89
aliases: [RTX 2000 Ada Generation]
sm_count: 22
clock_mhz: 2130
memory_bandwidth_gbs: 224
memory: 16076MiB
l2_cache: 24MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/RTX2000Ada_deviceQuery.py (bandwidth derived as 2 x
      7001 MHz x 128 bits / 8)
