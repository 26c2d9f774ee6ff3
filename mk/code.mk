# make check-interpreter  compares the interpreter with the same kernels compiled for the host; it needs nvcc and g++
# make bench-ptx  analyses every kernel in the PTX of PTX_LIBRARIES, by default the toolkit's cuRAND and cuSPARSE
PTX_LIBRARIES ?= $(wildcard $(addprefix $(or $(CUDA_HOME),/usr/local/cuda)/lib64/,libcurand.so libcusparse.so))

$(BUILD)/bench/ptx_corpus: $(call objects,bench/ptx_corpus.c) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)

.PHONY: bench-ptx
BENCHMARKS += bench-ptx
bench-ptx: $(BUILD)/bench/ptx_corpus
	$(if $(PTX_LIBRARIES),$< $(PTX_LIBRARIES),@echo "SKIPPED: bench-ptx needs the CUDA toolkit, or PTX_LIBRARIES")

# Otherwise roots and roundings are calls, which keep a loop from the vector units.
$(call objects,analysis/interpreter/vectors.c): CPPFLAGS += -fno-math-errno -fno-trapping-math

.PHONY: check-interpreter
check-interpreter: $(LIBRARY)
	LAUNCHFIT_BUILD=$(BUILD) python3 -m pytest -q -rs tests/reference/test_interpreter.py
