format: 1
name: A100 SXM4 80GB MIG 4g.40gb
extends: sm_80
aliases: [A100 SXM4 80GB 4g.40gb]
default_for: [A100 4g.40gb, A100 MIG 4g.40gb]
sm_count: 56
clock_mhz: 1410
memory_bandwidth_gbs: 1019.5
memory: 40GiB
l2_cache: 20MiB
sources:
  - keys: [sm_count]
    from: >-
      nvidia-smi mig -lgip on an A100 40GB, in topic 170488 of https://forums.developer.nvidia.com ("Why MIG instances
      can only sum up to 98 SMs") (the profile with as many compute slices)
  - keys: [clock_mhz]
    from: >-
      The whole A100 SXM4 80GB's, from deviceQuery output in https://github.com/thamada/gls, file
      gls/A100SXMx4_deviceQuery.py
  - keys: [memory_bandwidth_gbs, l2_cache]
    from: >-
      Derived as 4/8 of the whole A100 SXM4 80GB's, the slice's share of the memory, as the A100 slices in
      https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison show
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
