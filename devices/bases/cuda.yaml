# What nearly every NVIDIA architecture has in common.
format: 1
name: cuda
vendor: nvidia
warp_size: 32
max_threads_per_block: 1024
max_block_z: 64
max_grid_x: 2147483647
max_grid_yz: 65535
max_registers_per_thread: 255
smem_per_block: 48KiB
partitions_per_sm: 4
cache_line: 128
cache_sector: 32
max_local_memory: 512KiB
tensor_memory_columns: 0
max_sm_count: 256
sources:
  - keys: [warp_size, max_threads_per_block, max_block_z, max_grid_x, max_grid_yz, max_registers_per_thread,
           smem_per_block]
    from: >-
      NVIDIA's CUDA C++ Programming Guide, the tables of limits and of instruction throughput by compute capability
  - keys: [partitions_per_sm]
    from: NVIDIA's cuda_occupancy.h, CUDA 13.5
  - keys: [cache_line, cache_sector]
    from: The 128-byte lines of four 32-byte sectors that Nsight Compute's memory figures count
  - keys: [max_local_memory]
    from: NVIDIA's CUDA C++ Programming Guide, the table of limits by compute capability
  - keys: [tensor_memory_columns]
    from: NVIDIA's PTX ISA, where only some targets have tcgen05 instructions
  - keys: [max_sm_count]
    from: A round figure above every product that is known here
