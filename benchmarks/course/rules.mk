# What `atpos grade` needs at run time. It finds all of it beside itself, so it works when installed.

CHECKER_SOURCES := $(wildcard benchmarks/course/checker/*.c)
GRADER := $(BUILD)/libexec/atpos/grade

# The labs, and all that they include, under the names that they have in the source tree.
MYSTERY_FILES := $(wildcard benchmarks/course/mysteries/*)
COURSE_FILES := $(MYSTERY_FILES) $(wildcard linker/index/parts/*.h linker/index/naive.c \
  linker/support/cut_map.h profiles/recorded/2008.txt benchmarks/course/seed.h)
COURSE := $(COURSE_FILES:%=$(BUILD)/share/atpos/course/%)
LABS_COPY := $(BUILD)/share/atpos/course/docs/labs

PRODUCTS += $(COURSE) $(LABS_COPY)
$(BUILD)/bin/atpos: private BENCHMARKS_LIBS += -lcsv

# A handout with no lab on the linker has none.
ifneq ($(LINKER_SOURCES),)
PRODUCTS += $(addprefix $(GRADER)/,linker.o checker.o drive.o back-end) $(BUILD)/include/atpos/index.h
endif

# A folder changes when a file comes or goes. make cannot follow a file with an odd name.
$(LABS_COPY): $(shell find docs/labs -regex '[A-Za-z0-9_./+-]*')
	@rm -rf $@ $@.new && mkdir -p $@.new
	$(call step,copy) tar -C docs/labs --anchored --no-wildcards-match-slash --exclude=./solutions \
	  --exclude='./*/solution' -chf $@.tar . && tar -C $@.new -xmf $@.tar && rm $@.tar && mv $@.new $@

$(GRADER)/back-end: benchmarks/course/back-end
	@mkdir -p $(@D)
	$(call step,copy) cp $< $@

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
$(GRADER)/drive.o: $(BUILD)/obj/grade/docs/labs/drive.o
$(GRADER)/checker.o $(GRADER)/drive.o:
	@mkdir -p $(@D)
	$(call step,link) $(LD) -r -o $@ $^ && objcopy -G main -G AllocateZeroed $@

include benchmarks/course/handout.mk
