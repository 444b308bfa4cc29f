# The test suite and the static checks.

COURSE_TESTS := $(wildcard tests/course/*.bats)
# These spend their time in compilers, in valgrind, or in a kit that they build for themselves.
UNSANITIZED_TESTS := $(patsubst %,tests/course/%.bats,handout lectures pages solutions)
TESTS ?= $(filter-out $(if $(SANITIZERS),$(UNSANITIZED_TESTS),$(COURSE_TESTS)),$(wildcard tests/*/*.bats)) $(UNIT_TESTS)
C_FILES = $(shell find linker profiles benchmarks include tests docs -name '*.[ch]' | sort)
PRODUCT_SOURCES = $(filter-out tests/%,$(filter %.c,$(C_FILES)))
SCRIPT_FILES = $(shell find linker profiles benchmarks tests docs -name '*.js' | sort)
SHELL_FILES = $(wildcard .ci/run) $(shell find linker profiles benchmarks tests docs packaging -type f \
  \( -name '*.bats' -o -name '*.bash' -o -name '*.sh' -o -perm -u+x ! -name '*.*' \))

.PHONY: test test-course sanitize lint format lint-format lint-includes lint-types lint-shell lint-scripts
.PHONY: packages-test packages-lint

test: all $(UNIT_TESTS) | packages-test ## run the tests; TESTS=... picks some
	@ATPOS_BUILD=$(BUILD) tests/tools/run $(TESTS)

test-course: all | packages-test ## run the slower tests of the labs, the grader and the handout
	@ATPOS_BUILD=$(BUILD) tests/tools/run $(COURSE_TESTS)

# Programs leave their memory to the end of the process, so leaks are not errors.
sanitize: ## run the tests, and those of the grader, under ASan and UBSan
	@ASAN_OPTIONS=detect_leaks=0:exitcode=99 UBSAN_OPTIONS=exitcode=99 $(MAKE) test \
	  BUILD=$(BUILD)/sanitize SANITIZERS='-fsanitize=address,undefined -fno-sanitize-recover=all'

packages-test:
	@packaging/packages check study test

packages-lint:
	@packaging/packages check build lint

lint: lint-format lint-includes lint-types lint-shell lint-scripts ## run the static checks
lint: $(addprefix tidy/,$(filter %.c,$(C_FILES)))

lint-format: | packages-lint
	@clang-format --dry-run --Werror $(C_FILES)

lint-includes:
	@tests/tools/check-includes linker profiles benchmarks include

lint-types: | packages-lint
	@gcc $(SOURCE_FLAGS) $(WARNINGS) -Werror -fsyntax-only $(PRODUCT_SOURCES)
	@clang $(SOURCE_FLAGS) $(WARNINGS) -Werror -fsyntax-only $(PRODUCT_SOURCES)

lint-shell: | packages-lint
	@shellcheck --external-sources $(SHELL_FILES)

# Only Debian's own Node.js finds Debian's modules unaided. The types are those of the JSDoc comments.
lint-scripts: | packages-lint
	@NODE_PATH=/usr/share/nodejs eslint --format unix $(SCRIPT_FILES)
	@tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2020 \
	  $(filter-out tests/%,$(SCRIPT_FILES))

tidy/%: % | packages-lint
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) 2>&1 | { ! grep -v ' generated\.$$'; }

format: | packages-lint ## lay out all C files with clang-format
	clang-format -i $(C_FILES)
