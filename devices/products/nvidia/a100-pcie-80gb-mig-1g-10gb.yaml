format: 1
name: A100 PCIe 80GB MIG 1g.10gb
extends: sm_80
aliases: [A100 PCIe 80GB 1g.10gb, A100 80GB PCIe MIG 1g.10gb]
sm_count: 14
clock_mhz: 1410
memory_bandwidth_gbs: 241.9
memory: 9728MiB
l2_cache: 5MiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache, memory]
    from: >-
      deviceQuery output in a public GitHub document whose repository was not identified (bandwidth derived as 2 x 1512
      MHz x 640 bits / 8)
