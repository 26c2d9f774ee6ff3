format: 1
name: H100 SXM MIG 4g.40gb
extends: sm_90
aliases: [H100 SXM 4g.40gb, H100 80GB HBM3 MIG 4g.40gb]
default_for: [H100 4g.40gb, H100 MIG 4g.40gb]
sm_count: 64
clock_mhz: 1980
memory_bandwidth_gbs: 1676.2
memory: 40GiB
l2_cache: 25MiB
sources:
  - keys: [sm_count]
    from: >-
      The same profile of the H200, which is also a 132-SM GH100, from nvidia-smi mig -lgip in
      https://github.com/NVIDIA/mig-parted/issues/120
  - keys: [clock_mhz]
    from: >-
      The whole H100 SXM's, from deviceQuery output in https://github.com/thamada/gls, file gls/H100SXMx8_deviceQuery.py
  - keys: [memory_bandwidth_gbs, l2_cache]
    from: >-
      Derived as 4/8 of the whole H100 SXM's, the slice's share of the memory, as the A100 slices in
      https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison show
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
