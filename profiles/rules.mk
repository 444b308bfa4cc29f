# atpos-prof, and the library of everything but its commands, which benchmarks/ links too.

PROFILES_COMMANDS := $(wildcard profiles/commands/*.c)
PROFILES_SOURCES := $(filter-out profiles/runtime/% profiles/commands/%,$(wildcard profiles/*/*.c))
PROFILES_LIBRARY := $(BUILD)/obj/profiles/libprofiles.a
PROFILES_LIBS := $(shell pkg-config --libs glib-2.0 jansson libdw 2>/dev/null) -liberty -lm

PRODUCTS += $(BUILD)/bin/atpos-prof

$(PROFILES_LIBRARY): $(call objects,$(PROFILES_SOURCES))
	@rm -f $@
	$(call step,archive) $(AR) qcs $@ $^

$(BUILD)/bin/atpos-prof: $(call objects,$(PROFILES_COMMANDS)) $(PROFILES_LIBRARY)
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(PROFILES_LIBS)

# Nearly every file of the tools reads <glib.h>, which is a third of the time to compile it. So gcc
# reads it once. If the flags have changed since, gcc falls back on the header; clang would fail.
ifeq ($(findstring clang,$(shell $(CC) --version)),)
COMMON_HEADER := $(BUILD)/obj/common.h
TOOL_OBJECTS := $(call objects,$(PROFILES_SOURCES) $(PROFILES_COMMANDS) \
  $(filter-out benchmarks/index/%,$(wildcard benchmarks/*/*.c)))
$(TOOL_OBJECTS): private COMPILE_FLAGS += -include $(COMMON_HEADER)
$(TOOL_OBJECTS): | $(COMMON_HEADER).gch

$(COMMON_HEADER).gch: | packages-build
	@mkdir -p $(@D) && echo '#include <glib.h>' >$(COMMON_HEADER)
	$(call step,compile) $(CC) $(COMPILE_FLAGS) $(SANITIZERS) -o $@ $(COMMON_HEADER)
endif

# The compiler's dependency files do not list what EMBED_FILE pulls in, so find it in the sources.
EMBEDDINGS := $(shell grep -rs --include='*.c' '^EMBED_FILE' profiles benchmarks | \
  sed 's/\.c:[^"]*"/.o:/; s/".*//')
$(foreach rule,$(EMBEDDINGS),$(eval $(BUILD)/obj/$(rule)))
