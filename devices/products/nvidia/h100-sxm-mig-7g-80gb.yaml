format: 1
name: H100 SXM MIG 7g.80gb
extends: sm_90
aliases: [H100 SXM 7g.80gb, H100 80GB HBM3 MIG 7g.80gb]
default_for: [H100 7g.80gb, H100 MIG 7g.80gb]
sm_count: 132
clock_mhz: 1980
memory_bandwidth_gbs: 3352.3
memory: 80GiB
l2_cache: 50MiB
sources:
  - keys: [sm_count]
    from: >-
      Derived as all of the GPU's 132 SMs, as this profile gets all 114 of an H100 PCIe in nvidia-smi mig -lgip in
      https://github.com/scaleway/docs-content, file pages/gpu/how-to/use-nvidia-mig-technology.mdx
  - keys: [clock_mhz]
    from: >-
      The whole H100 SXM's, from deviceQuery output in https://github.com/thamada/gls, file gls/H100SXMx8_deviceQuery.py
  - keys: [memory_bandwidth_gbs, l2_cache]
    from: >-
      Derived as 8/8 of the whole H100 SXM's, the slice's share of the memory, as the A100 slices in
      https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison show
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
