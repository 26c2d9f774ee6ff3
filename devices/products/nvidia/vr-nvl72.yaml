# One GPU, under the name that its driver gives it.
format: 1
name: VR NVL72
extends: sm_107
sm_count: 212
clock_mhz: 2424
memory_bandwidth_gbs: 19160
memory: 285247MiB
l2_cache: 126MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      XLA's record of the device in https://github.com/openxla/xla, file
      xla/backends/gpu/target_config/specs/vr_nvl72.txtpb
