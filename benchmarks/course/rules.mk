# What `atpos grade` needs at run time. It finds all of it beside itself, so it works when installed.

CHECKER_SOURCES := $(wildcard benchmarks/course/checker/*.c)
GRADER := $(BUILD)/libexec/atpos/grade

# The labs, and all that they include, under the names that they have in the source tree.
LAB_FILES := $(filter-out docs/labs/solutions/%,$(wildcard docs/labs/*.md docs/labs/*/*))
MYSTERY_FILES := $(wildcard benchmarks/course/mysteries/*)
COURSE_FILES := $(LAB_FILES) $(MYSTERY_FILES) $(wildcard linker/index/parts/*.h) \
  linker/index/naive.c linker/support/cut_map.h profiles/recorded/2008.txt \
  benchmarks/course/seed.h benchmarks/course/windows/main.c
COURSE := $(COURSE_FILES:%=$(BUILD)/share/atpos/course/%)

PRODUCTS += $(GRADER)/linker.o $(GRADER)/checker.o $(GRADER)/windows.o $(COURSE) \
  $(BUILD)/include/atpos/index.h

$(COURSE): $(BUILD)/share/atpos/course/%: %
	@mkdir -p $(@D)
	$(call step,copy) cp $< $@

$(BUILD)/include/atpos/index.h: include/atpos/index.h
	@mkdir -p $(@D)
	$(call step,copy) cp $< $@

# A grade must not depend on CFLAGS, and valgrind can run neither ASan nor clang's DWARF 5. The table
# of lines tells the linker's instructions from a back end's.
$(BUILD)/obj/grade/%.o: %.c | packages-build
	@mkdir -p $(@D)
	$(call step,compile) $(CC) $(SOURCE_FLAGS) $(LINKER_FLAGS) -O2 -g1 -gdwarf-4 -fPIE \
	  -ffile-prefix-map=$(call quote,$(CURDIR))=. -MMD -MP -c -o $@ $<

$(GRADER)/linker.o: $(LINKER_SOURCES:%.c=$(BUILD)/obj/grade/%.o)
	@mkdir -p $(@D)
	$(call step,link) $(LD) -r -o $@ $^

# These programs' names are hidden, so that a back end is free to use them.
$(GRADER)/checker.o: $(CHECKER_SOURCES:%.c=$(BUILD)/obj/grade/%.o)
$(GRADER)/windows.o: $(BUILD)/obj/grade/benchmarks/course/windows/main.o
$(GRADER)/checker.o $(GRADER)/windows.o:
	@mkdir -p $(@D)
	$(call step,link) $(LD) -r -o $@ $^ && objcopy -G main -G AllocateZeroed $@

include benchmarks/course/handout.mk
