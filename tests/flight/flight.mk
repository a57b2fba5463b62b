# The flight record, as the tool reads it.
ifdef HAVE_TOOL
FLIGHT_SUPPORT := tests/flight/mishap.c tests/tool/tool.c

# The tests look for these programs' lines, whatever CFLAGS says.
$(OBJ)/tests/flight/programs/%: override CFLAGS += -g -fno-optimize-sibling-calls
$(BUILD)/tests/hooked-mishaps: private PART_LIBS += $(TEST_CUDA) -Wl,-rpath,'$$ORIGIN/cuda-driver'
$(BUILD)/tests/hooked-mishaps: $(call objects,tests/flight/programs/hooked_mishaps.c) $(CORE) \
		$(TEST_CUDA)
	$(link_program)

TESTS += flight
$(eval $(call suite,flight,tests/flight/hooked.c $(FLIGHT_SUPPORT)))
$(BUILD)/tests/flight: private PART_LIBS += -ljansson
test-flight: $(BUILD)/tests/hooked-mishaps

FUZZERS += flight_record
FUZZ_SOURCES_flight_record := tests/fuzz/flight_record.c $(filter-out %/main.c,$(TOOL_SOURCES))
FUZZ_LIBS_flight_record := $(TOOL_LIBS)
endif
