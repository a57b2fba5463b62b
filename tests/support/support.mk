PACKAGES += check
CHECK_LIBS := -lcheck_pic -lsubunit -lm
SUPPORT_OBJECTS := $(call objects,$(wildcard tests/support/*.c))
$(OBJ)/tests/%: PART_FLAGS += -Itests -Isrc -Wno-missing-field-initializers

# $(call run_suite,[VARIABLE=VALUE...] COMMAND[,SUFFIX]) is the recipe of every test-NAME. `make check`
# sets RESULTS, and the suite's output then goes to that folder, leaving one line on the terminal.
suite_title = $(@:test-%=%)$1$(if $(SANITIZE), ($(SANITIZER_NAME)))$(if $(EMULATOR), (aarch64))
SANITIZER_NAME = $(subst address,ASan,$(subst undefined,UBSan,$(subst thread,TSan,$(SANITIZE))))
run_suite = $(if $(V),,@)$(if $(RESULTS),tests/support/run_suite.sh $(RESULTS) \
	'$(call suite_title,$2)') env $1

# $(eval $(call suite,NAME,SOURCE...)) links a Check program, and `make test-NAME` runs it once all
# the products are built. Add NAME to TESTS or PLAIN_TESTS. Libraries go in PART_LIBS of
# $(BUILD)/tests/NAME; settings in TEST_ENV, and other programs in the prerequisites, of test-NAME.
define suite
$$(BUILD)/tests/$1: private PART_LIBS += $$(CHECK_LIBS)
$$(BUILD)/tests/$1: $(call objects,$2) $$(SUPPORT_OBJECTS) $$(CORE)
	$$(link_program)
.PHONY: test-$1
test-$1: $$(BUILD)/tests/$1 $$(PRODUCTS)
	$$(call run_suite,$$(TEST_ENV) $$(EMULATOR) $$<)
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
