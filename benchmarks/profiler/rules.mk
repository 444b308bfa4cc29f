# The profiler on real programs beside perf, and on tiny ones beside gprof and uftrace.

.PHONY: bench-profiler
bench-profiler: $(BUILD)/bin/atpos-prof $(RUNTIME) ## measure the profiler's cost and accuracy
	@export ATPOS_BUILD=$(BUILD); benchmarks/profiler/real; missed=$$?; echo; \
	  benchmarks/profiler/micro && exit $$missed
