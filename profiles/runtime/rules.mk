# libatpos, which profiled programs link, and the headers that they include.

RUNTIME_OBJECTS := $(call objects,$(wildcard profiles/runtime/*.c))
RUNTIME_LIBRARY := $(BUILD)/lib/libatpos.a
RUNTIME_HEADERS := $(addprefix $(BUILD)/include/atpos/,probe.h stopwatch.h)

# All that `atpos-prof cc` needs.
RUNTIME := $(RUNTIME_LIBRARY) $(RUNTIME_HEADERS)
PRODUCTS += $(RUNTIME)

# Users link this with either compiler and without sanitizers, and the hooks' cost must not depend on
# how the kit was built.
$(RUNTIME_OBJECTS): private override SANITIZERS :=
$(RUNTIME_OBJECTS): private override CFLAGS += -O2 -fPIE -fno-lto -fno-sanitize=all

$(RUNTIME_LIBRARY): $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@
	$(call step,archive) $(AR) qcs $@ $^

$(RUNTIME_HEADERS): $(BUILD)/%: %
	@mkdir -p $(@D)
	$(call step,copy) cp $< $@
