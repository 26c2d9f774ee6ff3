# The whole GPU, unpartitioned. TechPowerUp's entry repeats the MI300X's 304 CUs, so nothing is taken from it.
format: 1
name: MI308X
extends: gfx942
aliases: [MI308X VF, MI308X OAM]
sm_count: 80
memory: 192GiB
sources:
  - keys: [sm_count]
    from: Users' reports, and four times the 20 of a partition in https://github.com/ROCm/rocMLIR/pull/2197
  - keys: [memory]
    from: Users' reports in public GitHub documents whose repositories were not identified
