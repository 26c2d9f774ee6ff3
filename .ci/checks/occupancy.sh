#!/bin/bash
# The occupancy model against NVIDIA's header and against LLVM's AMD back end.
. .ci/common.sh
need_packages llvm-22
need_python
need_pinned_cuda_headers

build check-cuda-occupancy
build check TESTS=tests/reference/test_llc.py
build bench-occupancy
