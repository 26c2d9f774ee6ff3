format: 1
name: K20m
extends: sm_35
default_for: [K20, K20c]
sm_count: 13
clock_mhz: 706
memory_bandwidth_gbs: 208
memory: 4800MiB
l2_cache: 1280KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/fruitfly1026/SGEMM, file devicequery.txt (bandwidth derived as 2 x 2600
      MHz x 320 bits / 8)
