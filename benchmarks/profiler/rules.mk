# The profiler on real programs beside perf, and on tiny ones beside gprof and uftrace.

.PHONY: bench-profiler
bench-profiler: $(BUILD)/bin/atpos-prof $(RUNTIME) ## measure the profiler's cost and accuracy
	@export ATPOS_BUILD=$(BUILD); benchmarks/profiler/real; missed=$$?; echo; \
	  benchmarks/profiler/micro && exit $$missed

.PHONY: bench-compare
bench-compare: $(BUILD)/bin/atpos-prof $(RUNTIME) ## measure how small a gain compare finds; TRIALS=... PARTS=...
	@ATPOS_BUILD=$(BUILD) benchmarks/profiler/compare $(or $(TRIALS),10) $(PARTS)
