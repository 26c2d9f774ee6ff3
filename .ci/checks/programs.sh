#!/bin/bash
# dry-run on programs that nvcc builds, and then the cost of a launch.
. .ci/common.sh
need_packages g++ binutils time
need_python
need_shared
need_toolkit

build check TESTS=tests/reference/test_dry_run.py
build bench-dry-run
