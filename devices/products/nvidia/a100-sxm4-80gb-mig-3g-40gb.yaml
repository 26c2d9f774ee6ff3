format: 1
name: A100 SXM4 80GB MIG 3g.40gb
extends: sm_80
aliases: [A100 SXM4 80GB 3g.40gb]
default_for: [A100 3g.40gb, A100 MIG 3g.40gb]
sm_count: 42
clock_mhz: 1410
memory_bandwidth_gbs: 1019.5
memory: 40GiB
l2_cache: 20MiB
sources:
  - keys: [sm_count]
    from: https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison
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
