# The headers that take the place of HIP's when source is compiled.

HIP_STAND_INS := $(addprefix advisor/builds/source/,hip_runtime.cuh hip_as_cuda.cuh hip_for_hiprtc.cuh)
LIBRARY_OBJECTS += $(BUILD)/gen/hip_stand_ins.o

$(BUILD)/gen/hip_stand_ins.c: $(HIP_STAND_INS) scripts/embed
	@mkdir -p $(@D)
	@sh scripts/embed lf_hip_stand_ins $(HIP_STAND_INS) >$@
