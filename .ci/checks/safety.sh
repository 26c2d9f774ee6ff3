#!/bin/bash
# Advice on kernels that only some launches keep right, and the interpreter's speed beside Oclgrind.
. .ci/common.sh
need_shared
need_packages oclgrind
need_python
need_toolkit

build check TESTS=tests/reference/test_safety.py
build bench-interpreter
