format: 1
name: RTX 4090
extends: sm_89
sm_count: 128
clock_mhz: 2520
memory_bandwidth_gbs: 1008.1
memory: 24564MiB
l2_cache: 72MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/Lashi0812/CudaProgramming, file help/deviceQuery.txt (bandwidth derived
      as 2 x 10501 MHz x 384 bits / 8)
