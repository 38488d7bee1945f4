# The tests of compose.yaml. They build the image, and remove their containers and volumes when they end.
FAULTS ?= 60
SEED ?= 1

.PHONY: stack-test chaos

# With the short form of the chaos test: one fault of each kind.
stack-test: .venv/tools browser servers
	$(PY) -m pytest tests/stack -m "stack or chaos" -s --durations 5

chaos: .venv/tools browser
	CHAOS_FAULTS=$(FAULTS) CHAOS_SEED=$(SEED) $(PY) -m pytest tests/stack -m chaos -s
