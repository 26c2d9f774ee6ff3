# What every AMD architecture has in common. Figures "per SM" are per CU, and registers are counted over all lanes and
# SIMDs: a file of 512 VGPRs on each of 4 SIMDs of 64 lanes is 131072.
format: 1
name: amdgpu
vendor: amd
max_threads_per_block: 1024
max_grid_x: 2147483647
max_grid_yz: 2147483647
portable_grid_yz: 65535
max_threads_per_grid_axis: 4294967295
group_barriers_per_sm: 16
max_registers_per_thread: 256
max_sgprs: 108
tensor_memory_columns: 0
max_sm_count: 512
max_local_memory: 131056
sources:
  - keys: [max_threads_per_block, max_grid_x, max_grid_yz, max_threads_per_grid_axis]
    from: rocminfo output, which gives a grid's limits in work-items
  - keys: [portable_grid_yz]
    from: recent rocminfo output. hipModuleLaunchKernel enforces it, but ROCm 7.1 runs other launches that pass it (ROCm/rocm-systems issue 2375)
  - keys: [group_barriers_per_sm, max_registers_per_thread]
    from: llc 22's resource remarks, which tests/reference/test_llc.py checks
  - keys: [max_sgprs]
    from: LLVM's AMDGPU target and its user guide, https://llvm.org/docs/AMDGPUUsage.html
  - keys: [tensor_memory_columns]
    from: Only NVIDIA has it
  - keys: [max_sm_count]
    from: A round figure above every product that is known here
  - keys: [max_local_memory]
    from: llc 22's limit on a stack frame, which tests/reference/test_llc.py checks
