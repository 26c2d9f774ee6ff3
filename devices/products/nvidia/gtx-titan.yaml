# The architecture's double-precision rate applies only when it is switched on in the driver.
format: 1
name: GTX TITAN
extends: sm_35
sm_count: 14
clock_mhz: 876
memory_bandwidth_gbs: 288.4
memory: 6GiB
l2_cache: 1536KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/marcosamaris/gpuperfpredict, file data/Titan/Titan.query (bandwidth
      derived as 2 x 3004 MHz x 384 bits / 8)
