# Each back end with the index benchmark around it, and the linker's own allocator.

# In the order of the case study, and then any others.
LADDER := naive cursor hash tree btree flat
INDEX_BACK_ENDS ?= $(filter $(BACK_ENDS),$(LADDER)) $(filter-out $(LADDER),$(BACK_ENDS))
INDEX_BENCHMARKS := $(INDEX_BACK_ENDS:%=$(BUILD)/bench-index/bin/%)

$(BUILD)/bench-index/bin/%: $(BUILD)/obj/linker/index/%.o \
    $(call objects,benchmarks/index/main.c linker/support/memory.c linker/support/error.c)
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(LINKER_LIBS)

test: $(INDEX_BENCHMARKS)

.PHONY: bench-index
bench-index: $(INDEX_BENCHMARKS) | packages-study ## time find, cut and join with no linker; INDEX_BACK_ENDS=... ITEMS=... RUNS=...
	@benchmarks/index/run $(BUILD)/bench-index $^
