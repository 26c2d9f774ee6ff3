format: 1
name: H200 SXM
extends: sm_90
aliases: [H200 SXM5, H200 SXM 141GB]
default_for: [H200]
sm_count: 132
clock_mhz: 1980
memory_bandwidth_gbs: 4916.7
memory: 143072MiB
l2_cache: 60MiB
sms_per_gpc: 18
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/H200_deviceQuery.py (bandwidth derived as 2 x 3201
      MHz x 6144 bits / 8)
  - keys: [sms_per_gpc]
    from: >-
      The GH100's 8 GPCs of 9 two-SM TPCs, in NVIDIA's https://github.com/NVIDIA/cutlass, file
      include/cutlass/gemm/kernel/tile_scheduler_params.h (the most in one GPC; some have fewer)
