format: 1
name: A30 MIG 1g.6gb
extends: A30
aliases: [A30 1g.6gb]
sm_count: 14
memory_bandwidth_gbs: 233.3
memory: 6GiB
l2_cache: 6MiB
sources:
  - keys: [sm_count, memory_bandwidth_gbs, l2_cache]
    from: >-
      Derived as 1/4 of the whole A30's, the share in
      https://docs.nvidia.com/datacenter/tesla/mig-user-guide/supported-mig-profiles.html
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
