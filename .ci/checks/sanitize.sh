#!/bin/bash
# The unit tests and the command's tests under AddressSanitizer and UndefinedBehaviorSanitizer.
. .ci/common.sh
need_packages zstd
need_python
build sanitize
build sanitize-check
