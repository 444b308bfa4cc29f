# One linker for each file in linker/index/, and a twin of it for each profiling mode.

BACK_ENDS := $(basename $(notdir $(wildcard linker/index/*.c)))
LINKER_SOURCES := $(filter-out linker/index/%,$(wildcard linker/*.c linker/*/*.c))
LINKER_LIBS := -lelf -lxxhash -lzstd -pthread
PROFILE_MODES := trace gprof sample

# Translating a position counts bits. Every x86-64 processor since 2008 has an instruction for that.
LINKER_FLAGS := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),-mpopcnt)
$(BUILD)/obj/linker/%.o: private CPPFLAGS += $(LINKER_FLAGS)

# A function that ends in a tail call would be missing from sampled stacks.
WHOLE_STACKS := -fno-optimize-sibling-calls
$(BUILD)/obj/linker/index/%.o: private COMPILE_FLAGS += $(WHOLE_STACKS)

# Only ATPOS_NAMED makes a file's sample build differ, so the others are compiled once for both.
NAMING_SOURCES := $(shell grep -l ATPOS_NAMED $(LINKER_SOURCES))
SHARED_SOURCES := $(if $(SANITIZERS),,$(filter-out $(NAMING_SOURCES),$(LINKER_SOURCES)))
$(call objects,$(SHARED_SOURCES)): private COMPILE_FLAGS += -g $(WHOLE_STACKS)
$(BACK_ENDS:%=$(BUILD)/libexec/atpos/sample/atpos-ld-%): $(call objects,$(SHARED_SOURCES))
sample_SOURCES := $(filter-out $(SHARED_SOURCES),$(LINKER_SOURCES))

LINKERS := $(BACK_ENDS:%=$(BUILD)/bin/atpos-ld-%)
PRODUCTS += $(LINKERS) $(BUILD)/bin/atpos-ld $(BUILD)/libexec/atpos/ld

$(LINKERS): $(BUILD)/bin/atpos-ld-%: $(BUILD)/obj/linker/index/%.o $(call objects,$(LINKER_SOURCES))
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(LINKER_LIBS)

# atpos-ld is the fastest one there is; a handout has only naive. gcc -B FOLDER/ runs FOLDER/ld.
$(BUILD)/bin/atpos-ld: | $(LINKERS)
	$(call step,symlink) ln -sf atpos-ld-$(or $(filter flat,$(BACK_ENDS)),naive) $@

$(BUILD)/libexec/atpos/ld: | $(BUILD)/bin/atpos-ld
	@mkdir -p $(@D)
	$(call step,symlink) ln -sf ../../bin/atpos-ld $@

# The twins are built as any user's program would be, and without sanitizers, which gprof and
# gperftools do not get along with.
define profiled_linkers
PROFILED_LINKERS += $(BACK_ENDS:%=$(BUILD)/libexec/atpos/$(1)/atpos-ld-%)

$(BUILD)/obj/$(1)/%.o: %.c profiles/record/modes.c | $(BUILD)/bin/atpos-prof $(RUNTIME)
	@mkdir -p $$(@D)
	$$(call step,compile) CC='$(CC)' $(BUILD)/bin/atpos-prof cc --mode $(1) \
	  $$(COMPILE_FLAGS) $(LINKER_FLAGS) $(WHOLE_STACKS) -c -o $$@ $$<

$(BUILD)/libexec/atpos/$(1)/atpos-ld-%: $(BUILD)/obj/$(1)/linker/index/%.o \
    $(patsubst %.c,$(BUILD)/obj/$(1)/%.o,$(or $($(1)_SOURCES),$(LINKER_SOURCES))) \
    $(RUNTIME_LIBRARY) | $(BUILD)/bin/atpos-prof
	@mkdir -p $$(@D)
	$$(call step,link) CC='$(CC)' $(BUILD)/bin/atpos-prof cc --mode $(1) \
	  $(LINK_FLAGS) -o $$@ $$(filter %.o,$$^) $(LINKER_LIBS)
endef
$(foreach mode,$(PROFILE_MODES),$(eval $(call profiled_linkers,$(mode))))
PRODUCTS += $(PROFILED_LINKERS)
