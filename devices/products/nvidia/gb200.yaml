# One of the two GPUs on the superchip, as CUDA sees it.
format: 1
name: GB200
extends: B200
sm_count: 152
clock_mhz: 2062
memory_bandwidth_gbs: 7928.1
memory: 188730MiB
l2_cache: 132352KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      XLA's record of the device in https://github.com/openxla/xla, file
      xla/backends/gpu/target_config/specs/gb200.txtpb
