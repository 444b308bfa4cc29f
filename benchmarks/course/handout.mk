# The handout, which is the kit cut down to some labs, and the autograder that is made from it.
# The handout has handout/handout.mk in place of this file.

HELP_TARGETS := [a-z-]*

.PHONY: handout gradescope
handout: ## pack labs without their solutions as build/atpos-handout.tar.gz; LABS='read ./mine' HINTS=no
	@benchmarks/course/pack handout $(BUILD) $(call quote,$(HINTS)) $(LABS)

# Writing a starter checks the lab and the seed.
gradescope: all ## write Gradescope's autograder as build/gradescope-LAB.zip; LAB=... [CLASS_SEED=...]
	@$(BUILD)/bin/atpos grade $(call quote,$(LAB)) --seed=$(call quote,$(or $(CLASS_SEED),any)) --start /dev/null
	@benchmarks/course/pack gradescope $(BUILD) $(call quote,$(CLASS_SEED)) $(call quote,$(LAB))
