# The build. Each folder's rules.mk says what it makes; this file holds what they share.
# $(BUILD) is laid out like an installed prefix: bin/, lib/, libexec/atpos/, include/, share/atpos/.

VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g

ifneq ($(words $(BUILD)),1)
$(error BUILD must be one path without spaces, not '$(BUILD)')
endif

# step(VERB), in front of a command, prints "VERB TARGET" in its place, except with V=1 or -s.
ifeq ($(filter 1,$(V))$(findstring s,$(firstword -$(MAKEFLAGS))),)
step = @printf '%-8s %s\n' $(1) $@ &&
endif

# quote(TEXT): TEXT as one word of the shell.
quote = '$(subst ','\'',$(1))'

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

# `make deps GOAL...` must install first and only then ask pkg-config, so the other goals go to a
# second make.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: deps $(LATER_GOALS)
deps:
	@packaging/packages install $(LATER_GOALS)
	$(if $(LATER_GOALS),@$(MAKE) $(LATER_GOALS))
$(LATER_GOALS): deps
	@:
else

# Use every core, unless the caller chose a -j or is cleaning as well.
ifeq ($(filter -j%,$(shell echo "$$MAKEFLAGS"))$(filter clean,$(MAKECMDGOALS)),)
MAKEFLAGS += -j$(shell nproc)
endif

# The compiler notes $PWD, which a symbolic link can make differ from the CURDIR that is mapped away.
export PWD := $(CURDIR)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow
LIBRARY_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0 2>/dev/null))
SOURCE_FLAGS := -std=gnu17 -D_GNU_SOURCE -DATPOS_VERSION='"$(VERSION)"' -I. -Iinclude $(LIBRARY_INCLUDES)
COMPILE_FLAGS = $(SOURCE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -ffile-prefix-map=$(call quote,$(CURDIR))=. -MMD -MP
LINK_FLAGS = $(CFLAGS) $(LDFLAGS)

# Each rules.mk adds to these.
PRODUCTS :=
UNIT_TESTS :=

# objects(SOURCES): where the release objects of these sources go.
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

$(BUILD)/obj/%.o: %.c | packages-build
	@mkdir -p $(@D)
	$(call step,compile) $(CC) $(COMPILE_FLAGS) $(SANITIZERS) -c -o $@ $<

include $(wildcard profiles/runtime/rules.mk profiles/rules.mk linker/rules.mk benchmarks/rules.mk)
include $(wildcard benchmarks/*/rules.mk packaging/rules.mk tests/*/rules.mk) tests/rules.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.PHONY: all clean help packages-build
all: $(PRODUCTS) ## build every program into build/bin; V=1 shows the commands

packages-build:
	@packaging/packages check build

clean: ## remove build/
	rm -rf $(BUILD)

help: ## list these targets
	@printf '  %-16s %s\n' deps 'install the missing Debian packages; name it first: make deps test'
	@sed -n 's/^\($(HELP_TARGETS)\):.* ## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | sort | \
	  awk -F'\t' '{ printf "  %-16s %s\n", $$1, $$2 }'

endif
