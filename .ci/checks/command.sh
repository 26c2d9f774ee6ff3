#!/bin/bash
# The command as users run it, on our own fixtures and on the reference data.
. .ci/common.sh
need_packages zstd
need_python
build check
