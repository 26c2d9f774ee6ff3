#!/bin/bash
# The rules of Thrust and CUB against the launches that the toolkit's own CCCL makes in a dry run.
. .ci/common.sh
need_python
need_toolkit

build check TESTS=tests/reference/test_cccl.py
