format: 1
name: sm_37
extends: cuda
arch: sm_37
family: Kepler
compute_capability: "3.7"
warps_per_sm: 64
blocks_per_sm: 16
cooperative_launch: false
registers_per_sm: 131072
registers_per_block: 65536
register_granule: 256
smem_per_sm: 112KiB
smem_granule: 256
smem_preferring_l1: 80KiB
smem_preferring_equal: 96KiB
fp32_lanes_per_sm: 192
fp64_lanes_per_sm: 64
memory_lanes_per_sm: 32
l1_cache: 48KiB
l2_bytes_per_clock: 32
dram_bytes_per_clock: 20
l2_latency_ns: 230
dram_latency_ns: 450
launch_us: 5
dispatch_blocks_per_ns: 0.4
sources:
  - keys: [warps_per_sm, cooperative_launch, registers_per_sm, registers_per_block, smem_per_sm, fp32_lanes_per_sm,
           fp64_lanes_per_sm]
    from: >-
      NVIDIA's CUDA C++ Programming Guide, the tables of limits and of instruction throughput by compute capability
  - keys: [blocks_per_sm, register_granule, smem_granule, smem_preferring_l1, smem_preferring_equal]
    from: NVIDIA's cuda_occupancy.h, CUDA 13.5
  - keys: [memory_lanes_per_sm, l1_cache]
    from: Nominal for this generation's design, and not checked on hardware
  - keys: [l2_bytes_per_clock, dram_bytes_per_clock, l2_latency_ns, dram_latency_ns, launch_us, dispatch_blocks_per_ns]
    from: An estimate from the nearest generations that have measurements
