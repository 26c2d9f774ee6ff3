format: 1
name: H20
extends: sm_90
sm_count: 78
memory_bandwidth_gbs: 4000
memory: 96GiB
l2_cache: 60MiB
fp64_lanes_per_sm: 2
sources:
  - keys: [sm_count]
    from: https://github.com/inclusionAI/humming/pull/76, whose author checked it on the device
  - keys: [memory_bandwidth_gbs, l2_cache]
    from: A secondary page, https://ke60.top/article/1471031.html
  - keys: [fp64_lanes_per_sm]
    from: >-
      Derived from the 1 and 44 TFLOPS in double and single precision of a secondary page,
      https://zangshuxian.com/new/674733024499207168 (128 / 44, rounded down to the H800's rate)
  - keys: [memory]
    from: A secondary page, https://github.com/RH-RunningHub/MiniMax-H3-MultiGPU-Lightning/issues/1
