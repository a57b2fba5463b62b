$(eval $(call suite,testing,$(wildcard tests/testing/*.c)))
$(BUILD)/tests/testing: $(TESTING)
test-testing: $(BUILD)/tests/subject
TESTS += testing
