format: 1
name: GH200 480GB
extends: sm_90
default_for: [GH200, GH200 120GB]
sm_count: 132
clock_mhz: 1980
memory_bandwidth_gbs: 4022.8
memory: 95GiB
l2_cache: 60MiB
sms_per_gpc: 18
sustained_bandwidth_gbs: 3783
l2_latency_ns: 141
dram_latency_ns: 347
launch_us: 2.56
dispatch_blocks_per_ns: 1.664
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/slitvinov/grace, file README.md (bandwidth derived as 2 x 2619 MHz x 6144
      bits / 8)
  - keys: [sms_per_gpc]
    from: >-
      The GH100's 8 GPCs of 9 two-SM TPCs, in NVIDIA's https://github.com/NVIDIA/cutlass, file
      include/cutlass/gemm/kernel/tile_scheduler_params.h (the most in one GPC; some have fewer)
  - keys: [sustained_bandwidth_gbs, l2_latency_ns, dram_latency_ns, launch_us, dispatch_blocks_per_ns]
    basis: measured
    from: >-
      Dominik Ernst's https://github.com/RRZE-HPC/gpu-benches, folders gpu-stream (the peak of its triad), gpu-latency,
      gpu-small-kernels
