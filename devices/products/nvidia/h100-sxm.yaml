format: 1
name: H100 SXM
extends: sm_90
aliases: [H100 80GB HBM3, H100 SXM5, H100-SXM5-80GB, H100 SXM 80GB]
default_for: [H100, H100 80GB]
sm_count: 132
clock_mhz: 1980
memory_bandwidth_gbs: 3352.3
memory: 81106MiB
l2_cache: 50MiB
sms_per_gpc: 18
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/H100SXMx8_deviceQuery.py (bandwidth derived as 2 x
      2619 MHz x 5120 bits / 8)
  - keys: [sms_per_gpc]
    from: >-
      The GH100's 8 GPCs of 9 two-SM TPCs, in NVIDIA's https://github.com/NVIDIA/cutlass, file
      include/cutlass/gemm/kernel/tile_scheduler_params.h (the most in one GPC; some have fewer)
