# How well the profiler does: beside perf, gprof and uftrace, and where the truth is known.

.PHONY: bench-profiler
bench-profiler: $(BUILD)/bin/atpos-prof $(RUNTIME) ## measure the profiler's cost and accuracy
	@export ATPOS_BUILD=$(BUILD); benchmarks/profiler/real; missed=$$?; echo; \
	  benchmarks/profiler/micro && exit $$missed

.PHONY: bench-compare
bench-compare: $(BUILD)/bin/atpos-prof $(RUNTIME) ## measure how small a gain compare finds; TRIALS=... PARTS=...
	@ATPOS_BUILD=$(BUILD) benchmarks/profiler/compare $(or $(TRIALS),10) $(PARTS)

.PHONY: bench-growth
bench-growth: all ## check growth's predictions and its gate; TRIALS=20 repeats the gate
	@ATPOS_BUILD=$(BUILD) benchmarks/profiler/growth $(TRIALS)
