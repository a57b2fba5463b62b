# The flight record is part of the core, and so is its judge, for a program's own crash handler.
JUDGE_SOURCES := $(wildcard src/judge/*.c)
$(CORE).0: $(call objects,$(wildcard src/flight/*.c) $(JUDGE_SOURCES))
