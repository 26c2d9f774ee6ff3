format: 1
name: RTX 5090
extends: sm_120
sm_count: 170
clock_mhz: 2407
memory_bandwidth_gbs: 1792.1
memory: 32120MiB
l2_cache: 96MiB
sms_per_gpc: 16
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/RTX5090_deviceQuery.py (bandwidth derived as 2 x
      14001 MHz x 512 bits / 8)
  - keys: [sms_per_gpc]
    from: >-
      Derived from the full GB202's 192 SMs in 12 GPCs, in NVIDIA's RTX Blackwell whitepaper as quoted in
      https://github.com/NVIDIA/cudnn-frontend/pull/1164 (the most in one GPC; some have fewer)
