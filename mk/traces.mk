# make bench-traces   a 200 MB PyTorch trace, beside json.load (TRACE_FLAGS=--tenfold adds one of 2 GB)
# It needs the Debian package time.

.PHONY: bench-traces
BENCHMARKS += bench-traces
bench-traces: $(BUILD)/launchfit
	python3 bench/traces.py $< $(TRACE_FLAGS)
