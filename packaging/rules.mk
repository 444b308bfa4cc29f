# Manual pages, the pkg-config file, and the ways to ship them with the rest of PRODUCTS.

PREFIX ?= /usr/local
RELEASE := atpos-$(VERSION)
MANUAL := $(BUILD)/share/man/man1
PRODUCTS += $(MANUAL) $(BUILD)/lib/pkgconfig/atpos.pc

# The folder linker/index changes when a back end comes or goes.
$(MANUAL): packaging/write-manual $(BUILD)/bin/atpos $(BUILD)/bin/atpos-prof linker/command/usage.c \
    linker/index | $(BUILD)/bin/atpos-ld
	@rm -rf $@ $@.new
	$(call step,write) $< $(BUILD)/bin $@.new $(BACK_ENDS) && mv $@.new $@

# With echo for its compiler, `atpos-prof cc` prints:
#   ARGUMENTS GCC_ONLY_FLAGS -g CFLAGS -I DIR -Xlinker LIBRARY LIBS
# pkg-config would put a backslash before the * of a pattern, so all symbols are exported instead.
$(BUILD)/lib/pkgconfig/atpos.pc: packaging/atpos.pc.in $(BUILD)/bin/atpos-prof
	@mkdir -p $(@D)
	$(call step,write) flags=$$(CC=echo $(BUILD)/bin/atpos-prof cc x.c) && flags="-g $${flags#* -g }" && \
	  sed "s|@VERSION@|$(VERSION)|; s|@CFLAGS@|$${flags%% -I *}|; s|@LIBS@|$${flags##*.a }|" $< | \
	  sed 's|--export-dynamic-symbol=[^,]*|--export-dynamic|' >$@

.PHONY: install uninstall deb dist

# Not every shell expands the ~ in PREFIX=~/.local.
FULL_PREFIX = $(if $(filter ~/%,$(firstword $(PREFIX))),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX))
INSTALL_ROOT = $(call quote,$(DESTDIR)$(FULL_PREFIX))

install: all ## install under PREFIX (/usr/local); honours DESTDIR
	@packaging/install add $(INSTALL_ROOT) $(BUILD) $(PRODUCTS:$(BUILD)/%=%)

uninstall: ## remove what install put under PREFIX
	@packaging/install remove $(INSTALL_ROOT)

deb: all ## build a Debian package in build/
	@packaging/packages check deb
	@packaging/build-deb $(VERSION) $(BUILD) $(PRODUCTS:$(BUILD)/%=%)

# The folders are named, not asked of git, so that a tarball can make the next one.
DIST_FILES = $(wildcard Makefile README.md LICENSE .ci .clang-format .clang-tidy .devcontainer \
  .dockerignore .eslintrc.json .gitattributes .gitignore benchmarks docs include linker packaging profiles tests)

dist: ## pack the sources as build/atpos-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@tar --create --gzip --file $(BUILD)/$(RELEASE).tar.gz.new --transform 's|^|$(RELEASE)/|S' \
	  --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX --exclude-backups \
	  --exclude=gmon.out $(DIST_FILES)
	@mv $(BUILD)/$(RELEASE).tar.gz.new $(BUILD)/$(RELEASE).tar.gz
	@echo "wrote $(BUILD)/$(RELEASE).tar.gz"
