format: 1
name: A100 SXM4 40GB MIG 2g.10gb
extends: sm_80
aliases: [A100 SXM4 40GB 2g.10gb, A100-PCIE-40GB MIG 2g.10gb]
default_for: [A100 2g.10gb, A100 MIG 2g.10gb]
sm_count: 28
clock_mhz: 1410
memory_bandwidth_gbs: 388.8
memory: 10GiB
l2_cache: 10MiB
sources:
  - keys: [sm_count]
    from: >-
      nvidia-smi mig -lgip on an A100 40GB, in topic 170488 of https://forums.developer.nvidia.com ("Why MIG instances
      can only sum up to 98 SMs")
  - keys: [clock_mhz]
    from: >-
      The whole A100 SXM4 40GB's, from XLA's record of the device in https://github.com/openxla/xla, file
      xla/backends/gpu/target_config/specs/a100_sxm_40.txtpb
  - keys: [memory_bandwidth_gbs, l2_cache]
    from: >-
      Derived as 2/8 of the whole A100 SXM4 40GB's, the slice's share of the memory, as the A100 slices in
      https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison show
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
