# atpos: the workload generator, the study, the benchmark and the grader.

BENCHMARKS_SOURCES := $(filter-out benchmarks/index/%,$(wildcard benchmarks/*/*.c))
BENCHMARKS_LIBRARY := $(BUILD)/obj/benchmarks/libbenchmarks.a
BENCHMARKS_LIBS := $(PROFILES_LIBS) -lelf

# The study's page reads a step's idea from these files, if they are there.
IDEAS := $(patsubst benchmarks/study/%,$(BUILD)/share/atpos/%,\
  $(wildcard benchmarks/study/ideas/*.html benchmarks/study/ideas/indexes/*))

PRODUCTS += $(BUILD)/bin/atpos $(IDEAS)

$(IDEAS): $(BUILD)/share/atpos/%: benchmarks/study/%
	@mkdir -p $(@D)
	$(call step,copy) cp $< $@

$(BENCHMARKS_LIBRARY): $(call objects,$(BENCHMARKS_SOURCES))
	@rm -f $@
	$(call step,archive) $(AR) qcs $@ $^

$(BUILD)/bin/atpos: $(call objects,benchmarks/main.c) $(BENCHMARKS_LIBRARY) $(PROFILES_LIBRARY)
	@mkdir -p $(@D)
	$(call step,link) $(CC) $(LINK_FLAGS) $(SANITIZERS) -o $@ $^ $(BENCHMARKS_LIBS)

.PHONY: demo bench profiles check-profiles packages-study

packages-study:
	@packaging/packages check study

# All but the grader and the manual, which the page need not wait for.
STUDY_PRODUCTS = $(filter $(BUILD)/bin/%,$(PRODUCTS)) $(IDEAS) $(RUNTIME) $(PROFILED_LINKERS)

demo: $(STUDY_PRODUCTS) | packages-study ## run the study; the page is build/study/report.html
	$(BUILD)/bin/atpos study --out $(BUILD)/study $(STUDY_FLAGS)

bench: all ## time the back ends beside GNU ld and mold; BENCH_FLAGS=... narrows it
	$(BUILD)/bin/atpos bench --out $(BUILD)/bench $(BENCH_FLAGS)

# On a slow or busy machine, naive takes many minutes over the link of 2008.
PATIENT_STUDY = $(BUILD)/bin/atpos study --timeout 3600

# The recorded profiles are of the 2008 size, and say which sources they came from.
profiles: all | packages-study ## regenerate profiles/recorded/ and docs/study.svg
	$(PATIENT_STUDY) --scale 1 --out $(BUILD)/profiles \
	  --fact "commit=$$(git describe --always --dirty 2>/dev/null || echo unknown)"
	cp $(BUILD)/profiles/*.json profiles/recorded/
	cp $(BUILD)/profiles/study.svg docs/study.svg

# The recorded study has times at this scale too.
check-profiles: all | packages-study ## confirm the case study on this machine
	@$(PATIENT_STUDY) --scale 0.125 --runs 6 --out $(BUILD)/check --check profiles/recorded
