# atpos-prof growth on programs whose growth is known.

.PHONY: bench-growth
bench-growth: all ## check growth's predictions and its gate; TRIALS=20 repeats the gate
	@ATPOS_BUILD=$(BUILD) benchmarks/growth/run $(TRIALS)
