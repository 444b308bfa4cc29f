# The handout: the kit as students get it, without the solutions.

# Only what is named here goes in, so a new back end or page stays out until someone adds it.
HANDOUT_BACK_END := linker/index/naive.c \
  $(addprefix linker/index/parts/,lists.h listed_names.h hashed_names.h counted_uthash.h)
HANDOUT_FILES = $(wildcard Makefile LICENSE .clang-format .gitignore include benchmarks packaging/packages \
  $(addprefix docs/,rules.mk labs/README.md labs/[1-9]-* profiler.md profile-format.md study.md \
    benchmarks.md) \
  $(addprefix tests/,rules.mk common.bash tools/run course/rules.mk course/model.bats)) \
  $(filter-out linker/index profiles/recorded,$(wildcard linker/* profiles/*)) \
  $(HANDOUT_BACK_END) profiles/recorded/2008.txt

.PHONY: handout
handout: ## pack the labs without their solutions as build/atpos-handout.tar.gz
	@mkdir -p $(BUILD)
	@tar --create --gzip --file $(BUILD)/atpos-handout.tar.gz.new --sort=name --owner=0 --group=0 \
	  --numeric-owner --mode=u+w,go=rX --exclude-backups --exclude=gmon.out \
	  --transform 's|^docs/labs/handout.md$$|README.md|;s|^|atpos-handout/|' \
	  $(HANDOUT_FILES) $(wildcard docs/labs/handout.md)
	@mv $(BUILD)/atpos-handout.tar.gz.new $(BUILD)/atpos-handout.tar.gz
	@echo "wrote $(BUILD)/atpos-handout.tar.gz"
