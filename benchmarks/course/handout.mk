# The handout, which is the kit without the solutions, and the autograder that is made from it.

# Only what is named here goes in, so a new back end or page stays out until someone adds it.
HANDOUT_BACK_END := linker/index/naive.c \
  $(addprefix linker/index/parts/,lists.h spare.h listed_names.h hashed_names.h counted_uthash.h)
MYSTERY_WRITER := $(if $(MYSTERY_FILES),benchmarks/course/mystery.c)
HANDOUT_FILES = $(wildcard Makefile LICENSE .clang-format .gitignore .gitattributes .dockerignore \
  .devcontainer include packaging/packages packaging/Containerfile \
  $(addprefix benchmarks/,*.[ch] rules.mk linkers workload trials study/*.[ch] study/page \
    study/ideas/naive.html) \
  $(addprefix docs/,glossary.md profiler.md recording.md growth.md formats.md) \
  $(addprefix tests/,rules.mk common.bash tools/run course/rules.mk course/model.bats)) \
  $(filter-out linker/index profiles/recorded,$(wildcard linker/* profiles/*)) \
  $(filter-out $(MYSTERY_WRITER),$(wildcard $(addprefix benchmarks/course/,*.* checker handout/* windows))) \
  $(LAB_FILES) $(HANDOUT_BACK_END) profiles/recorded/2008.txt

# The handout lacks this page. Its `make help` lists only what a student needs.
HELP_TARGETS := $(if $(wildcard docs/teaching.md),[a-z-]*,all\|check-model\|clean\|help)

.PHONY: handout
handout: ## pack the labs without their solutions as build/atpos-handout.tar.gz
	@mkdir -p $(BUILD)
	@tar --create --gzip --file $(BUILD)/atpos-handout.tar.gz.new --sort=name --owner=0 --group=0 \
	  --numeric-owner --mode=u+w,go=rX --exclude-backups --exclude=gmon.out \
	  --transform 's|.*course/handout/README|README|;s|course/handout/|course/|;s|^|atpos-handout/|' \
	  $(HANDOUT_FILES)
	@mv $(BUILD)/atpos-handout.tar.gz.new $(BUILD)/atpos-handout.tar.gz
	@echo "wrote $(BUILD)/atpos-handout.tar.gz"

# Gradescope's bundle is the handout, what it lacks to write mysteries, and the two scripts. Writing
# a starter checks the lab's name and the seed, and shows what kind of file the lab takes.
ifneq ($(wildcard benchmarks/course/gradescope),)
BUNDLE = $(BUILD)/gradescope

.PHONY: gradescope
gradescope: all handout ## write Gradescope's autograder as build/gradescope-LAB.zip; LAB=... [CLASS_SEED=...]
	@rm -rf $(BUNDLE) && mkdir -p $(BUNDLE)/mysteries
	@$(BUILD)/bin/atpos grade $(call quote,$(LAB)) --seed=$(call quote,$(or $(CLASS_SEED),any)) \
	  --start $(BUNDLE)/starter
	@cd $(BUNDLE) && if grep -q '^seed:' starter; then echo txt; else echo c; fi >suffix && rm starter
	@echo $(LAB) >$(BUNDLE)/lab && printf '%s\n' $(call quote,$(CLASS_SEED)) >$(BUNDLE)/seed
	@cp benchmarks/course/gradescope/* $(BUILD)/atpos-handout.tar.gz $(MYSTERY_WRITER) $(BUNDLE)
	@cp $(MYSTERY_FILES) $(BUNDLE)/mysteries
	@rm -f $(BUNDLE)-$(LAB).zip && cd $(BUNDLE) && zip -qr ../gradescope-$(LAB).zip .
	@echo "wrote $(BUNDLE)-$(LAB).zip"
endif
