# make bench-interpreter  the PTX interpreter beside Oclgrind

$(BUILD)/bench/interpreter: $(call objects,bench/interpreter.c) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)

.PHONY: bench-interpreter
BENCHMARKS += bench-interpreter
bench-interpreter: $(BUILD)/bench/interpreter
	python3 bench/interpreter_speed.py $<

# Its loops over the lanes of a warp are two vectors long, and -O2 leaves them as loops.
$(BUILD)/obj/analysis/interpreter/%.o $(BUILD)/obj/analysis/generated.o: CFLAGS += -O3
