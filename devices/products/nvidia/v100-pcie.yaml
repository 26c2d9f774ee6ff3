format: 1
name: V100 PCIe
extends: sm_70
aliases: [V100-PCIE-16GB, V100-PCIE-32GB]
sm_count: 80
clock_mhz: 1380
memory_bandwidth_gbs: 898
memory: 32501MiB
l2_cache: 6MiB
sustained_bandwidth_gbs: 788
l2_latency_ns: 154
dram_latency_ns: 314
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/sckol/hammy, file device_query.txt (bandwidth derived as 2 x 877 MHz x
      4096 bits / 8)
  - keys: [sustained_bandwidth_gbs, l2_latency_ns, dram_latency_ns]
    basis: measured
    from: >-
      Dominik Ernst's https://github.com/RRZE-HPC/gpu-benches, folders gpu-stream (the peak of its triad), gpu-latency
