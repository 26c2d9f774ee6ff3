format: 1
name: A40
extends: sm_86
sm_count: 84
clock_mhz: 1740
memory_bandwidth_gbs: 696.1
memory: 45403MiB
l2_cache: 6MiB
sustained_bandwidth_gbs: 671
l2_latency_ns: 144
dram_latency_ns: 320
launch_us: 2.08
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/thamada/gls, file gls/A40x10_deviceQuery.py (bandwidth derived as 2 x
      7251 MHz x 384 bits / 8)
  - keys: [sustained_bandwidth_gbs, l2_latency_ns, dram_latency_ns, launch_us]
    basis: measured
    from: >-
      Dominik Ernst's https://github.com/RRZE-HPC/gpu-benches, folders gpu-stream (the peak of its triad), gpu-latency,
      gpu-small-kernels
