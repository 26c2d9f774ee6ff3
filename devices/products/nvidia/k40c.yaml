format: 1
name: K40c
extends: sm_35
aliases: [K40m]
default_for: [K40]
sm_count: 15
clock_mhz: 745
memory_bandwidth_gbs: 288.4
memory: 11520MiB
l2_cache: 1536KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/marcosamaris/gpuperfpredict, file data/Tesla-K40/Tesla-k40.query
      (bandwidth derived as 2 x 3004 MHz x 384 bits / 8)
