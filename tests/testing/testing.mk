$(eval $(call suite,testing,$(wildcard tests/testing/*.c)))
$(BUILD)/tests/testing: $(TESTING)
test-testing: $(BUILD)/tests/subject
TESTS += testing

FUZZERS += inject_rules
FUZZ_SOURCES_inject_rules := tests/fuzz/inject_rules.c src/report/hash.c \
	$(addprefix src/testing/,catalog.c rules.c typed.c)
