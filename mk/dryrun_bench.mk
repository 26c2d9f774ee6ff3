# make bench-dry-run   the cost of a million launches. It needs nvcc, and the Debian package time.

.PHONY: bench-dry-run
BENCHMARKS += bench-dry-run
bench-dry-run: all
	$(if $(shell command -v nvcc),python3 bench/dry_run_cost.py $(BUILD)/launchfit,@echo "SKIPPED: $@ needs nvcc")
