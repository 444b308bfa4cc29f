CHECKER_SOURCES := $(wildcard benchmarks/grade/checker/*.c)
