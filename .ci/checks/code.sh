#!/bin/bash
# The analysis of kernels' code on what nvcc, NVRTC and clang produce, the interpreter against the host, and then all
# the PTX in cuRAND and cuSPARSE.
. .ci/common.sh
need_shared
need_packages clang-14 clang-22 g++ libamdhip64-dev
need_python

need_toolkit

build check TESTS="tests/reference/test_code_analysis.py tests/reference/test_source.py"
build check-interpreter
build bench-ptx PTX_LIBRARIES="$CUDA_HOME/lib64/libcurand.so $CUDA_HOME/lib64/libcusparse.so"
