format: 1
name: RTX 2080 Ti
extends: sm_75
sm_count: 68
clock_mhz: 1545
memory_bandwidth_gbs: 616
memory: 10823MiB
l2_cache: 5632KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/DhanshrePriya/cudaMcW, file deviceQuery.txt (bandwidth derived as 2 x
      7000 MHz x 352 bits / 8)
