# libatpos, which profiled programs link, the headers that they include, and the sampler.

RUNTIME_OBJECTS := $(call objects,$(wildcard profiles/runtime/*.c))
RUNTIME_LIBRARY := $(BUILD)/lib/libatpos.a
RUNTIME_HEADERS := $(addprefix $(BUILD)/include/atpos/,probe.h stopwatch.h)

SAMPLER_OBJECTS := $(call objects,$(wildcard profiles/runtime/sampler/*.c) profiles/runtime/attach.c)
SAMPLER := $(BUILD)/libexec/atpos/libatpos-sampler.so

# All that `atpos-prof cc` and `record` need.
RUNTIME := $(RUNTIME_LIBRARY) $(RUNTIME_HEADERS) $(SAMPLER)
PRODUCTS += $(RUNTIME)

# Users link this with either compiler and without sanitizers, and the hooks' cost must not depend on
# how the kit was built.
$(RUNTIME_OBJECTS) $(SAMPLER_OBJECTS): private override SANITIZERS :=
$(RUNTIME_OBJECTS) $(SAMPLER_OBJECTS): private override CFLAGS += -O2 -fno-lto -fno-sanitize=all
$(filter-out $(SAMPLER_OBJECTS),$(RUNTIME_OBJECTS)): private override CFLAGS += -fPIE
# side_stack.c jumps between stacks, which this check would take for a fault.
$(SAMPLER_OBJECTS): private override CFLAGS += -fPIC -ftls-model=initial-exec \
  -fno-stack-clash-protection

# gperftools brings libunwind along. With libgcc_s ahead of it, the program's exceptions stay libgcc's.
$(SAMPLER): $(SAMPLER_OBJECTS)
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LDFLAGS) -shared -Wl,-z,now,-z,initfirst,--no-as-needed -o $@ $^ \
	  -lgcc_s -lprofiler

# Nothing calls start.c, so a program gets it as one member with threads.c.
STARTING_OBJECTS := $(call objects,profiles/runtime/start.c profiles/runtime/threads.c)
$(BUILD)/obj/profiles/runtime/starting.o: $(STARTING_OBJECTS)
	$(call step,link) $(CC) -r -nostdlib -o $@ $^

$(RUNTIME_LIBRARY): $(BUILD)/obj/profiles/runtime/starting.o \
    $(filter-out $(STARTING_OBJECTS),$(RUNTIME_OBJECTS))
	@mkdir -p $(@D)
	@rm -f $@
	$(call step,archive) $(AR) qcs $@ $^

$(RUNTIME_HEADERS): $(BUILD)/%: %
	@mkdir -p $(@D)
	$(call step,copy) cp $< $@
