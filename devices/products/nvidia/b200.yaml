format: 1
name: B200
extends: sm_100
aliases: [B200 SXM, B200 SXM6]
sm_count: 148
clock_mhz: 1965
memory_bandwidth_gbs: 7672.3
memory: 182642MiB
l2_cache: 129536KiB
sms_per_gpc: 20
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      XLA's record of the device in https://github.com/openxla/xla, file xla/backends/gpu/target_config/specs/b200.txtpb
  - keys: [sms_per_gpc]
    from: >-
      Cornell Virtual Workshop, https://cvw.cac.cornell.edu/gpu-architecture/horizon-gpus-blackwell-b200/blackwell_chip
