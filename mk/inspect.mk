# make bench-inspect   inspect beside cuobjdump, in time and memory (BIG_LIBRARY=path for another library)
# make bench-diff      diff on 2,000 and 20,000 kernels, with a policy or with a changed template
CUDA_HOME ?= /usr/local/cuda
BIG_LIBRARY ?= $(firstword $(wildcard $(CUDA_HOME)/lib*/libcublasLt.so) libcublasLt.so)

.PHONY: bench-inspect bench-diff
BENCHMARKS += bench-inspect bench-diff
bench-inspect: $(BUILD)/launchfit
	python3 bench/inspect_speed.py $< $(BIG_LIBRARY)

bench-diff: $(BUILD)/launchfit
	python3 bench/diff_speed.py $<
