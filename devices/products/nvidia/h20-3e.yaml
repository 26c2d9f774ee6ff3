format: 1
name: H20-3e
extends: H20
memory_bandwidth_gbs: 4800
memory: 141GiB
sources:
  - keys: [memory_bandwidth_gbs]
    from: https://github.com/NVIDIA/nvbandwidth/issues/48 and https://github.com/tile-ai/TileOPs/pull/1658
  - keys: [memory]
    from: https://github.com/tile-ai/TileOPs/pull/1658
