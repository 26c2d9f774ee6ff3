format: 1
name: sm_107a
extends: sm_107
max_static_smem: 227KiB
sources:
  - keys: [max_static_smem]
    from: what ptxas 13.5 compiles and refuses
