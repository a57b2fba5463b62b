# This suite replaces malloc, so it cannot run under a sanitizer.
PLAIN_TESTS += memory
MEMORY_SOURCES := $(filter-out $(if $(DEVICE_LIBRARY),,%/libraries.c),$(wildcard tests/memory/*.c))
$(eval $(call suite,memory,$(MEMORY_SOURCES)))
$(BUILD)/tests/memory: $(TESTING) $(DEVICE_LIBRARY)
