ifdef HAVE_TOOL
$(eval $(call suite,pasted,$(wildcard tests/pasted/*.c)))
TESTS += pasted

FUZZERS += pasted_line
FUZZ_SOURCES_pasted_line := tests/fuzz/pasted_line.c $(filter-out %/main.c,$(TOOL_SOURCES))
FUZZ_LIBS_pasted_line := $(TOOL_LIBS)
test-fuzz-pasted_line: $(filter $(LIB)/urlast/liburlast_%,$(PRODUCTS))
endif
