# `make fuzz` builds each tests/fuzz/NAME.c with libFuzzer, ASan and UBSan, and runs it for
# FUZZ_SECONDS; `make fuzz-NAME` runs one. An input that fails is left in $(FUZZ)/NAME-crash-*.
#
# An entry links the profiler's library. To link more, add prerequisites to $(FUZZ)/NAME with
# $(call fuzz_objects,SOURCES), and set FUZZ_LIBS for that target. If tests/fuzz/NAME.seeds.sh
# exists, it runs in the corpus folder, with the kit's programs on its PATH, and leaves seeds there.

FUZZ_SECONDS ?= 600
FUZZ_OPTIONS ?= -timeout=10 -max_len=65536 -print_final_stats=1
FUZZ := $(BUILD)/fuzz
FUZZ_NAMES := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

fuzz_objects = $(patsubst %.c,$(BUILD)/obj/fuzz/%.o,$(1))

$(BUILD)/obj/fuzz/%.o: %.c | packages-build packages-test
	@mkdir -p $(@D)
	$(call step,compile) clang $(COMPILE_FLAGS) -O1 $(FUZZ_SANITIZERS) \
	  -fsanitize=fuzzer-no-link -c -o $@ $<

$(foreach rule,$(EMBEDDINGS),$(eval $(BUILD)/obj/fuzz/$(rule)))

$(BUILD)/obj/fuzz/libprofiles.a: $(call fuzz_objects,$(PROFILES_SOURCES))
	@rm -f $@
	$(call step,archive) $(AR) qcs $@ $^

$(FUZZ_NAMES:%=$(FUZZ)/%): $(FUZZ)/%: $(BUILD)/obj/fuzz/tests/fuzz/%.o $(BUILD)/obj/fuzz/libprofiles.a
	@mkdir -p $(@D)
	$(call step,link) clang $(FUZZ_SANITIZERS) -fsanitize=fuzzer -o $@ \
	  $(filter %.o,$^) $(filter %.a,$^) $(PROFILES_LIBS) $(FUZZ_LIBS)

# The corpus grows from run to run, so it is seeded once.
$(FUZZ)/%-seeded: | all
	@mkdir -p $(FUZZ)/$*-corpus
	$(if $(wildcard tests/fuzz/$*.seeds.sh),source=$$PWD && PATH="$$(realpath $(BUILD))/bin:$$PATH" && \
	  cd $(FUZZ)/$*-corpus && ATPOS_SOURCE="$$source" bash -eu "$$source/tests/fuzz/$*.seeds.sh")
	@touch $@

.PHONY: fuzz $(FUZZ_NAMES:%=fuzz-%)
fuzz: $(FUZZ_NAMES:%=fuzz-%) ## fuzz each parser for FUZZ_SECONDS (600)

# GLib's own allocator would hide its blocks from ASan.
$(FUZZ_NAMES:%=fuzz-%): fuzz-%: $(FUZZ)/% $(FUZZ)/%-seeded
	@echo "fuzzing $* for $(FUZZ_SECONDS) s; the log is $<.log"
	@G_SLICE=always-malloc G_DEBUG=fatal-criticals $< $(FUZZ_OPTIONS) -max_total_time=$(FUZZ_SECONDS) \
	  -artifact_prefix=$<- $<-corpus >$<.log 2>&1 || { tail -n 60 $<.log; exit 1; }
	@echo "$*: $$(grep '^Done' $<.log)"
