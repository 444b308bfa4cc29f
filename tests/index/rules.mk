# The parts of back ends that the model check's small scripts cannot take to their limits.

PART_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/index/*_test.c))
UNIT_TESTS += $(PART_TESTS)

$(PART_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ -lcmocka
