format: 1
name: GTX 680
extends: sm_30
sm_count: 8
clock_mhz: 1058
memory_bandwidth_gbs: 192.3
memory: 2047MiB
l2_cache: 512KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in https://github.com/marcosamaris/gpuperfpredict, file data/GTX-680/GTX-680.query (bandwidth
      derived as 2 x 3004 MHz x 256 bits / 8)
