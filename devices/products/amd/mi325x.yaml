# The whole GPU, unpartitioned. The L2 is the sum over its 8 dies (XCDs); the tools report the 4 MiB of one.
format: 1
name: MI325X
extends: gfx942
aliases: [MI325X VF]
sm_count: 304
clock_mhz: 2100
memory_bandwidth_gbs: 6000
memory: 256GiB
l2_cache: 32MiB
l3_cache: 256MiB
sources:
  - keys: [sm_count, l2_cache, l3_cache, memory]
    from: AMD's table in https://github.com/ROCm/ROCm, file docs/reference/gpu-arch-specs.rst
  - keys: [clock_mhz]
    from: >-
      rocprofv3's agent table in https://github.com/HazyResearch/HipKittens, file
      kernels/TK/gemm/bf16fp32/archive/sim_matmul/traces/gpu-10/66960_agent_info.csv
  - keys: [memory_bandwidth_gbs]
    from: >-
      AMD's figure, as quoted in https://docs.vultr.com/inference-cookbook/rocm/getting-started/hardware-requirements
