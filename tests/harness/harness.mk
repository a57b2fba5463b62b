# The tests of the tests' own machinery, and of the check for circles.
PLAIN_TESTS += harness
$(eval $(call suite,harness,$(wildcard tests/harness/*.c)))
test-harness: $(addprefix $(BUILD)/tests/,sample-suite libtls_holder.so)

$(BUILD)/tests/sample-suite: private PART_LIBS += $(CHECK_LIBS)
$(BUILD)/tests/sample-suite: $(call objects,tests/harness/programs/sample_suite.c) $(SUPPORT_OBJECTS)
	$(link_program)
$(BUILD)/tests/libtls_holder.so: $(call objects,tests/harness/programs/tls_holder.c)
	$(link_library)
# leak_checker.c compiles this one, with gcc's sanitizer whatever CC is.
OBJECTS += $(call object_names,tests/harness/programs/tls_at_page_start.c)
