format: 1
name: A30 MIG 4g.24gb
extends: A30
aliases: [A30 4g.24gb]
sm_count: 56
memory_bandwidth_gbs: 933.1
memory: 24GiB
l2_cache: 24MiB
sources:
  - keys: [sm_count, memory_bandwidth_gbs, l2_cache]
    from: >-
      Derived as 4/4 of the whole A30's, the share in
      https://docs.nvidia.com/datacenter/tesla/mig-user-guide/supported-mig-profiles.html
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
