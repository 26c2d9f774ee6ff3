format: 1
name: GTX 980
extends: sm_52
sm_count: 16
clock_mhz: 1216
memory_bandwidth_gbs: 224.3
memory: 4095MiB
l2_cache: 2MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/marcosamaris/gpuperfpredict, file data/GTX-980/GTX-980.query (bandwidth
      derived as 2 x 3505 MHz x 256 bits / 8)
