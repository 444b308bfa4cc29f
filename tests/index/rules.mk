# The parts of back ends that the model check's small scripts cannot take to their limits.

UNIT_TESTS += $(BUILD)/tests/index/wide_tree_test

$(BUILD)/tests/index/wide_tree_test: $(BUILD)/obj/tests/index/wide_tree_test.o
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ -lcmocka
