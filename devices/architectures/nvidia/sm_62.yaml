format: 1
name: sm_62
extends: cuda
arch: sm_62
family: Pascal
compute_capability: "6.2"
warps_per_sm: 64
blocks_per_sm: 32
cooperative_launch: true
registers_per_sm: 65536
registers_per_block: 32768
register_granule: 256
smem_per_sm: 64KiB
smem_granule: 256
fp32_lanes_per_sm: 128
fp64_lanes_per_sm: 4
memory_lanes_per_sm: 32
l1_cache: 48KiB
l2_bytes_per_clock: 20
dram_bytes_per_clock: 10
l2_latency_ns: 130
dram_latency_ns: 300
launch_us: 3
dispatch_blocks_per_ns: 0.75
sources:
  - keys: [warps_per_sm, registers_per_sm, smem_per_sm]
    from: the ncu_occupancy module of Nsight Compute 2026.1
  - keys: [blocks_per_sm, register_granule, smem_granule]
    from: NVIDIA's cuda_occupancy.h, CUDA 13.5
  - keys: [cooperative_launch, fp32_lanes_per_sm, fp64_lanes_per_sm]
    from: >-
      NVIDIA's CUDA C++ Programming Guide, the tables of limits and of instruction throughput by compute capability
  - keys: [registers_per_block]
    from: deviceQuery output from the hardware; ncu_occupancy 2026.1 differs
  - keys: [memory_lanes_per_sm, l1_cache]
    from: Nominal for this generation's design, and not checked on hardware
  - keys: [l2_bytes_per_clock, dram_bytes_per_clock, l2_latency_ns, dram_latency_ns, launch_us, dispatch_blocks_per_ns]
    from: An estimate from the nearest generations that have measurements
