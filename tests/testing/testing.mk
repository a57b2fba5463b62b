$(eval $(call suite,testing,$(wildcard tests/testing/*.c)))
$(BUILD)/tests/testing: $(TESTING)
test-testing: $(BUILD)/tests/subject
TESTS += testing

FUZZERS += inject_rules
FUZZ_SOURCES_inject_rules := tests/fuzz/inject_rules.c src/base/hash.c \
	$(addprefix src/testing/,catalog.c rules.c spelling.c)
