# One of the two GPUs on the board, as CUDA sees it.
format: 1
name: K80
extends: sm_37
sm_count: 13
clock_mhz: 824
memory_bandwidth_gbs: 240.5
memory: 11441MiB
l2_cache: 1536KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in a public GitHub document whose repository was not identified (bandwidth derived as 2 x 2505
      MHz x 384 bits / 8)
