# atpos: the workload generator, the study, the benchmark and the grader.

BENCHMARKS_SOURCES := $(filter-out benchmarks/profiler/%,$(wildcard benchmarks/*/*.c))
BENCHMARKS_LIBRARY := $(BUILD)/obj/benchmarks/libbenchmarks.a
BENCHMARKS_LIBS := $(PROFILES_LIBS) -lelf

PRODUCTS += $(BUILD)/bin/atpos

$(BENCHMARKS_LIBRARY): $(call objects,$(BENCHMARKS_SOURCES))
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/atpos: $(call objects,benchmarks/main.c) $(BENCHMARKS_LIBRARY) $(PROFILES_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(BENCHMARKS_LIBS)
