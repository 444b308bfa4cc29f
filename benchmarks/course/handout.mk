# What an instructor makes: the handout, which is the kit cut down to some labs, the autograder that
# is made from it, and the slides.
# The handout has handout/handout.mk in place of this file.

HELP_TARGETS := [a-z-]*

.PHONY: handout gradescope
handout: ## pack labs without their solutions as build/atpos-handout.tar.gz; LABS='read ./mine' HINTS=no
	@benchmarks/course/pack handout $(BUILD) $(call quote,$(HINTS)) $(LABS)

# Writing a starter checks the lab and the seed.
gradescope: all ## write Gradescope's autograder as build/gradescope-LAB.zip; LAB=... [CLASS_SEED=...]
	@$(BUILD)/bin/atpos grade $(call quote,$(LAB)) --seed=$(call quote,$(or $(CLASS_SEED),any)) --start /dev/null
	@benchmarks/course/pack gradescope $(BUILD) $(call quote,$(CLASS_SEED)) $(call quote,$(LAB)) $(call quote,$(HINTS))

SLIDES := $(patsubst docs/lectures/%.md,$(BUILD)/slides/%.pptx,$(wildcard docs/lectures/*.md))

.PHONY: slides packages-slides
slides: $(SLIDES) ## turn the lectures into build/slides/*.pptx

packages-slides:
	@packaging/packages check slides

$(SLIDES): $(BUILD)/slides/%.pptx: docs/lectures/%.md $(BUILD)/slides/study.png $(BUILD)/slides/style.zip
	$(call step,write) cd $(@D) && pandoc --fail-if-warnings --slide-level=2 --columns=200 \
	  --reference-doc=style.zip -o $(@F) $(call quote,$(CURDIR)/$<)

# The picture fills a whole slide, or its words would be too small.
$(BUILD)/slides/study.png: docs/study.svg | packages-slides
	@mkdir -p $(@D)
	$(call step,write) rsvg-convert --background-color=white --keep-aspect-ratio --width=1880 \
	  --height=1060 --left=44 --top=10 --page-width=1920 --page-height=1080 -o $@ $<

# pandoc's own style, with sizes at which a line of code fits and a table can be read.
$(BUILD)/slides/style.zip: | packages-slides
	@rm -rf $(@D)/style && mkdir -p $(@D)/style
	$(call step,write) cd $(@D)/style && pandoc --print-default-data-file reference.pptx >../plain.zip && \
	  unzip -q ../plain.zip && sed -i -e 's/sz="3300"/sz="2800"/' \
	  -e 's/spcPct val="20000"/spcPct val="70000"/; s/sz="\(2400\|1350\)"/sz="1800"/g' \
	  ppt/slideMasters/slideMaster1.xml && zip -qr ../style.zip .
