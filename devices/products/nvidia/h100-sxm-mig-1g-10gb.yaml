format: 1
name: H100 SXM MIG 1g.10gb
extends: sm_90
aliases: [H100 SXM 1g.10gb, H100 80GB HBM3 MIG 1g.10gb]
default_for: [H100 1g.10gb, H100 MIG 1g.10gb]
sm_count: 16
clock_mhz: 1980
memory_bandwidth_gbs: 419
memory: 10GiB
l2_cache: 6400KiB
sources:
  - keys: [sm_count, clock_mhz, memory_bandwidth_gbs, l2_cache]
    from: >-
      XLA's record of the device in https://github.com/openxla/xla, file
      xla/backends/gpu/target_config/specs/h100_sxm_mig.txtpb
  - keys: [memory]
    from: The size in the profile's name. The driver gives a little less
