PACKAGES += check
CHECK_LIBS := -lcheck_pic -lsubunit -lm
SUPPORT_OBJECTS := $(call objects,$(wildcard tests/support/*.c))
$(OBJ)/tests/%: PART_FLAGS += -Itests -Isrc -Wno-missing-field-initializers

# $(eval $(call suite,NAME,SOURCE...)) links a Check program, and `make test-NAME` runs it once all
# the products are built. Add NAME to TESTS or PLAIN_TESTS. Libraries go in PART_LIBS of
# $(BUILD)/tests/NAME; settings in TEST_ENV, and other programs in the prerequisites, of test-NAME.
define suite
$$(BUILD)/tests/$1: private PART_LIBS += $$(CHECK_LIBS)
$$(BUILD)/tests/$1: $(call objects,$2) $$(SUPPORT_OBJECTS) $$(CORE)
	$$(link_program)
.PHONY: test-$1
test-$1: $$(BUILD)/tests/$1 $$(PRODUCTS)
	$$(if $$(V),,@)$$(TEST_ENV) $$<
endef

HARNESS_OBJECTS := $(call objects,tests/bench/harness.c)

# The same for a benchmark, with BENCHES, $(BUILD)/bench/NAME, BENCH_ENV and bench-NAME.
define benchmark
$$(BUILD)/bench/$1: $(call objects,$2) $$(HARNESS_OBJECTS) $$(CORE)
	$$(link_program)
.PHONY: bench-$1
bench-$1: $$(BUILD)/bench/$1 $$(PRODUCTS)
	$$(if $$(V),,@)$$(BENCH_ENV) $$<
endef

ifeq ($(call have,check.h),)
$(SUPPORT_OBJECTS): no-check
.PHONY: no-check
no-check:
	@echo 'the tests need Check: run make deps' >&2; exit 1
endif
