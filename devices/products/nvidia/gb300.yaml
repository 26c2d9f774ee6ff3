# One GPU, as CUDA sees it.
format: 1
name: GB300
extends: sm_103
sm_count: 152
clock_mhz: 2070
memory_bandwidth_gbs: 7928.1
memory: 283261MiB
l2_cache: 132352KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      XLA's record of the device in https://github.com/openxla/xla, file
      xla/backends/gpu/target_config/specs/gb300.txtpb
