# The probe kernels travel as text, and are compiled on the machine that has the GPU.

PROBE_SOURCES := probes/kernel_args.h probes/kernels.cu
LIBRARY_OBJECTS += $(BUILD)/gen/probe_sources.o

$(BUILD)/gen/probe_sources.c: $(PROBE_SOURCES) scripts/embed
	@mkdir -p $(@D)
	@sh scripts/embed lf_probe_sources $(PROBE_SOURCES) >$@

# Simulated drivers for the tests. These two switch stacks, which sanitizers cannot follow, so they take no CFLAGS.
STAND_INS := $(BUILD)/stand-in.so $(BUILD)/stand-in-rocm5.so
TEST_NEEDS += $(STAND_INS)
# This one is for tests/reference, as it needs the toolkit. NVRTC's functions are found through it.
PTX_STAND_IN := $(BUILD)/stand-in-ptx.so
NVRTC_FOLDER ?= $(or $(CUDA_HOME),/usr/local/cuda)/lib64

$(STAND_INS): $(wildcard tests/stand_in/host/*)
$(BUILD)/stand-in-rocm5.so: private STAND_IN_FLAGS := -DROCM_5
$(PTX_STAND_IN): $(wildcard tests/stand_in/ptx/*) $(LIBRARY)
$(PTX_STAND_IN): private STAND_IN_FLAGS = $(CFLAGS) -pthread $(LIBRARY) -Wl,--exclude-libs,ALL \
    -L$(NVRTC_FOLDER) -Wl,-rpath,$(NVRTC_FOLDER),--no-as-needed -lnvrtc $(LIBS)
$(STAND_INS) $(PTX_STAND_IN): $(wildcard tests/stand_in/*.[ch] runtime/*_abi.h) $(PROBE_SOURCES)
	@echo "  link $@"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) -O2 -g -fPIC -shared -Wl,-Bsymbolic -o $@ $(filter %.c,$^) $(STAND_IN_FLAGS)

$(BUILD)/build-probes: $(call objects,tests/reference/build_probes.c) $(LIBRARY)
	@echo "  link $@"
	@$(LINK) -o $@ $^ $(LIBS)
