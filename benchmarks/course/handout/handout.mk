# What makes a student's build short.

HELP_TARGETS := all\|$(if $(LINKER_SOURCES),check-model\|)clean\|help

# Only a back end of the student's own gets twins for profiling, and only those that a page uses.
USED_MODES := $(shell grep -rhoP 'libexec/atpos/\K(trace|sample|gprof)(?=/)' docs/labs | sort -u)
PRODUCTS := $(filter-out $(PROFILED_LINKERS),$(PRODUCTS)) $(filter-out %-naive,\
  $(filter $(foreach mode,$(USED_MODES),$(BUILD)/libexec/atpos/$(mode)/%),$(PROFILED_LINKERS)))

# The linker's own code is compiled once, as the grader needs it.
$(call objects,$(LINKER_SOURCES)): $(BUILD)/obj/%: $(BUILD)/obj/grade/%
	@mkdir -p $(@D) && cp $< $@
