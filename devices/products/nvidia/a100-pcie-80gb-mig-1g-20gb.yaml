format: 1
name: A100 PCIe 80GB MIG 1g.20gb
extends: sm_80
aliases: [A100 PCIe 80GB 1g.20gb, A100 80GB PCIe MIG 1g.20gb]
sm_count: 14
clock_mhz: 1410
memory_bandwidth_gbs: 483.8
memory: 20GiB
sources:
  - keys: [sm_count]
    from: >-
      nvidia-smi mig -lgip on an A100 40GB, in topic 170488 of https://forums.developer.nvidia.com ("Why MIG instances
      can only sum up to 98 SMs") (the profile with as many compute slices)
  - keys: [clock_mhz]
    from: >-
      The whole A100 PCIe 80GB's, from the Nsight Systems export in
      https://github.com/amacharla15/gpu-profiling-cuda-kernels, file profiling/results/resnet50_nsys.sqlite
  - keys: [memory_bandwidth_gbs]
    from: >-
      Derived as 2/8 of the whole A100 PCIe 80GB's, the slice's share of the memory, as the A100 slices in
      https://arcs-njit-edu.github.io/Docs/MIG/profile-comparison show
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
