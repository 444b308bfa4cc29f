# The linker's entries for `make fuzz`. They bring their own main, messages and files.

FUZZED_LINKER := $(patsubst %.c,$(BUILD)/obj/fuzz/%.o,$(filter-out %/main.c %/error.c %/file.c,$(LINKER_SOURCES)))
LINKER_FUZZERS := $(addprefix $(BUILD)/fuzz/,object object_sweep thin_archive)

$(LINKER_FUZZERS): $(FUZZED_LINKER)
$(LINKER_FUZZERS): FUZZ_LIBS := $(LINKER_LIBS)
$(BUILD)/fuzz/object $(BUILD)/fuzz/thin_archive: $(BUILD)/obj/fuzz/linker/index/flat.o
$(BUILD)/fuzz/object_sweep: $(BUILD)/obj/fuzz/linker/index/hash.o

# Only gcc defines this by itself.
$(FUZZED_LINKER): private CPPFLAGS += -D__SANITIZE_ADDRESS__
