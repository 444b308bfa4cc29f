# Each back end linked with the model checker, under the sanitizers if they are on.

MODEL_CHECKS := $(BACK_ENDS:%=$(BUILD)/tests/course/check-%)

$(MODEL_CHECKS): $(BUILD)/tests/course/check-%: $(BUILD)/obj/linker/index/%.o \
    $(call objects,$(CHECKER_SOURCES))
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(LINKER_LIBS)

test test-course: $(MODEL_CHECKS)

SEED ?= 1
ROUNDS ?= 4000

.PHONY: check-model
check-model: $(MODEL_CHECKS:$(BUILD)/tests/course/check-%=check-model/%) ## try every back end against the model; SEED=... ROUNDS=...

check-model/%: $(BUILD)/tests/course/check-%
	@verdict=$$($< $(SEED) $(ROUNDS)); status=$$?; printf '%s: %s\n' $* "$$verdict"; exit $$status

ifneq ($(MYSTERY_FILES),)
SEEDS ?= $(addprefix student,$(shell seq 50))

.PHONY: check-marks check-mysteries
check-marks: all | packages-test ## grade every starter, model answer and mystery in every lab
	@ALL_MARKS=1 ATPOS_BUILD=$(BUILD) tests/tools/run tests/course/solutions.bats

check-mysteries: all ## check that mysteries fail unedited and pass with their keys; SEEDS=...
	@PATH=$(call quote,$(abspath $(BUILD))/bin):$$PATH tests/course/check-mysteries $(BUILD)/mysteries $(SEEDS)
endif
