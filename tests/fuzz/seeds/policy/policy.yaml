format: 1
block: [32, 8]
kernels:
  - {kernel: "scale<float>", devices: &new [h100, sm_90], block: 128, dynamic_smem: 4K}
budgets:
  - &lean {spills: false, min_blocks: 2, min_occupancy: 50%}
  - {<<: *lean, kernel: "sc*", max_regs: 64, max_smem: 8K, max_stack: 0}
waivers:
  - kernel: scale
    devices: *new
    min_blocks: 2
    reason: unrolled on purpose
