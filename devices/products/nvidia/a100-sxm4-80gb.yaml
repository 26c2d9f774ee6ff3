format: 1
name: A100 SXM4 80GB
extends: sm_80
aliases: [A100 SXM 80GB]
default_for: [A100 80GB]
sm_count: 108
clock_mhz: 1410
memory_bandwidth_gbs: 2039
memory: 81158MiB
l2_cache: 40MiB
sustained_bandwidth_gbs: 1794
l2_latency_ns: 146
dram_latency_ns: 392
launch_us: 2.73
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/A100SXMx4_deviceQuery.py (bandwidth derived as 2 x
      1593 MHz x 5120 bits / 8)
  - keys: [sustained_bandwidth_gbs, l2_latency_ns, dram_latency_ns, launch_us]
    basis: measured
    from: >-
      Dominik Ernst's https://github.com/RRZE-HPC/gpu-benches, folders gpu-stream (the peak of its triad), gpu-latency,
      gpu-small-kernels
