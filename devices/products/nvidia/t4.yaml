format: 1
name: T4
extends: sm_75
sm_count: 40
clock_mhz: 1590
memory_bandwidth_gbs: 320.1
memory: 14931MiB
l2_cache: 4MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/ForceInjection/AI-fundermentals, file DeviceQuery.md (bandwidth derived
      as 2 x 5001 MHz x 256 bits / 8)
