TESTS += core
$(eval $(call suite,core,$(wildcard tests/core/*.c)))
$(BUILD)/tests/core: $(BASE)
test-core: $(BUILD)/tests/liburlast_sample.so $(BUILD)/tests/log-steps $(BUILD)/tests/unload \
	$(call objects,tests/core/programs/leaks.c)

# Linked with nothing: an adapter needs only what the loader lends it.
$(BUILD)/tests/liburlast_sample.so: $(call objects,tests/core/programs/sample_adapter.c)
	$(link_module)
$(BUILD)/tests/log-steps: $(call objects,tests/core/programs/log_steps.c) $(CORE)
	$(link_program)
$(BUILD)/tests/unload: $(call objects,tests/core/programs/unload.c)
	$(link_program)
