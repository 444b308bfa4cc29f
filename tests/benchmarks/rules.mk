# Each tests/benchmarks/*_test.c is a cmocka program that links all of atpos but its main.

BENCHMARKS_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/benchmarks/*_test.c))
UNIT_TESTS += $(BENCHMARKS_TESTS)

$(BENCHMARKS_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(BENCHMARKS_LIBRARY) $(PROFILES_LIBRARY)
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(BENCHMARKS_LIBS) -lcmocka
