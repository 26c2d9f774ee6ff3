format: 1
name: A100 SXM4 80GB MIG 1g.10gb
extends: sm_80
aliases: [A100 SXM4 80GB 1g.10gb]
default_for: [A100 1g.10gb, A100 MIG 1g.10gb]
sm_count: 14
clock_mhz: 1410
memory_bandwidth_gbs: 254.9
memory: 10GiB
l2_cache: 5MiB
sources:
  - keys: [sm_count]
    from: https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison
  - keys: [clock_mhz]
    from: >-
      The whole A100 SXM4 80GB's, from deviceQuery output in https://github.com/thamada/gls, file
      gls/A100SXMx4_deviceQuery.py
  - keys: [memory_bandwidth_gbs, l2_cache]
    from: >-
      Derived as 1/8 of the whole A100 SXM4 80GB's, the slice's share of the memory, as the A100 slices in
      https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison show
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
