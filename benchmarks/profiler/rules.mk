# The profiler beside gprof and uftrace.

.PHONY: bench-profiler
bench-profiler: $(BUILD)/bin/atpos-prof $(RUNTIME) ## measure the profiler's cost and accuracy
	@ATPOS_BUILD=$(BUILD) benchmarks/profiler/run
