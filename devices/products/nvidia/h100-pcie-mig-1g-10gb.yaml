format: 1
name: H100 PCIe MIG 1g.10gb
extends: sm_90
aliases: [H100 PCIe 1g.10gb]
sm_count: 14
clock_mhz: 1755
memory_bandwidth_gbs: 254.9
memory: 10GiB
l2_cache: 6400KiB
sources:
  - keys: [sm_count]
    from: >-
      nvidia-smi mig -lgip in https://github.com/scaleway/docs-content, file
      pages/gpu/how-to/use-nvidia-mig-technology.mdx
  - keys: [clock_mhz]
    from: >-
      The whole H100 PCIe's, from XLA's record of the device in https://github.com/openxla/xla, file
      xla/backends/gpu/target_config/specs/h100_pcie.txtpb
  - keys: [memory_bandwidth_gbs, l2_cache]
    from: >-
      Derived as 1/8 of the whole H100 PCIe's, the slice's share of the memory, as the A100 slices in
      https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison show
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
