# make bench-audit   how audit grows with the kernels of a build, and with a million shapes

.PHONY: bench-audit
BENCHMARKS += bench-audit
bench-audit: $(BUILD)/launchfit
	python3 bench/audit_growth.py $<
