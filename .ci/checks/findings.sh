#!/bin/bash
# The audit's warnings and better launches, against what other launches of the same kernels were measured to take.
. .ci/common.sh
need_shared
need_packages python3
build build/launchfit
python3 ../shared/tools/score_audit.py build/launchfit | tee build/findings.txt
# Columns: 5 warned, 6 alarms, 8 checked, 9 precision, 10 harm.
awk '$1 == "all" { met = $5 >= 0.55 && $6 <= 0.15 && $8 >= 150 && $9 >= 0.80 && $10 <= 0.02 } END { exit !met }' \
    build/findings.txt
