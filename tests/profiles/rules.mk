# Each tests/profiles/*_test.c is a cmocka program that links the profiler's library.

PROFILES_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/profiles/*_test.c))
UNIT_TESTS += $(PROFILES_TESTS)

$(PROFILES_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(PROFILES_LIBRARY)
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(PROFILES_LIBS) -lcmocka
