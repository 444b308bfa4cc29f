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

# The compiler's dependency files do not list what EMBED_FILE pulls in, so find it in the sources.
EMBEDDINGS := $(shell grep -rs --include='*.c' '^EMBED_FILE' profiles benchmarks | \
  sed 's/\.c:[^"]*"/.o:/; s/".*//')
$(foreach rule,$(EMBEDDINGS),$(eval $(BUILD)/obj/$(rule)))
