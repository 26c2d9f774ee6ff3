format: 1
name: B300
extends: sm_103
aliases: [B300 SXM6, B300 SXM6 AC]
sm_count: 148
clock_mhz: 2032
memory_bandwidth_gbs: 7672.3
memory: 274113MiB
l2_cache: 129536KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/Antoniomv7/blackwell-gemm, file results/deviceQuery_20260302_234012.txt
      (bandwidth derived as 2 x 3996 MHz x 7680 bits / 8)
