# Each tests/study/*_test.c is a cmocka program that links all of atpos but its main.

STUDY_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/study/*_test.c))
UNIT_TESTS += $(STUDY_TESTS)

# study_page.bats makes its pages with this.
MADE_UP_STUDY := $(BUILD)/tests/study/made_up_study
test: $(MADE_UP_STUDY)

$(STUDY_TESTS) $(MADE_UP_STUDY): $(BUILD)/%: $(BUILD)/obj/%.o $(BENCHMARKS_LIBRARY) $(PROFILES_LIBRARY)
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(BENCHMARKS_LIBS) -lcmocka
