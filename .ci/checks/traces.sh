#!/bin/bash
# The benchmark of large traces, at a size that shows that it runs and finds every launch.
. .ci/common.sh
need_packages python3 time
build bench-traces TRACE_FLAGS='--megabytes 10 --rounds 1'
