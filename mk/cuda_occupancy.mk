# The check and the benchmark against NVIDIA's cuda_occupancy.h.

CUDA_INCLUDE ?= $(or $(CUDA_HOME),/usr/local/cuda)/include
TIDY_FLAGS += -isystem $(CUDA_INCLUDE)
BENCHMARKS += bench-occupancy
.PHONY: check-cuda-occupancy bench-occupancy

$(call objects,tests/reference/cuda_cases.c tests/reference/cuda_occupancy.c bench/occupancy.c): \
    CPPFLAGS += -isystem $(CUDA_INCLUDE)

$(BUILD)/check-cuda-occupancy: $(call objects,tests/reference/cuda_occupancy.c tests/reference/cuda_cases.c) $(LIBRARY)
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/bench-occupancy: $(call objects,bench/occupancy.c tests/reference/cuda_cases.c) $(LIBRARY)
	@$(LINK) -o $@ $^ $(LIBS)

# Older headers lack sm_107, and differ on sm_103 and on available shared memory.
ifneq ($(shell grep -Es '^.define CUDA_VERSION (13(0[5-9]|[1-9].).|1[4-9]...)' $(CUDA_INCLUDE)/cuda.h),)
check-cuda-occupancy bench-occupancy: %: $(BUILD)/%
	$<
else
check-cuda-occupancy bench-occupancy:
	@echo "SKIPPED: $@ needs cuda_occupancy.h 13.5 or later; set CUDA_INCLUDE to its folder"; test -z "$$CI"
endif
