# Checks on the tests themselves, and on the ABI.

.PHONY: coverage mutants lint-abi abi-baseline abi-dumps
coverage:
	@rm -f $$(find $(BUILD)/coverage -name '*.gcda' 2>/dev/null)
	@$(MAKE) BUILD=$(BUILD)/coverage CFLAGS='-O0 -g --coverage -fprofile-update=atomic' \
		LDFLAGS=--coverage sanitized-tests $(addprefix test-,$(filter-out package,$(PLAIN_TESTS)))
	gcovr --root . --filter src/ --filter adapters/ --fail-under-line 90 $(BUILD)/coverage/obj

mutants:
	@MAKE='$(MAKE)' tests/mutants/run.sh $(BUILD)/mutants

# The baseline is x86-64's. Additions pass; run `make abi-baseline` to hold later releases to them.
ABI_LIBRARIES = $(notdir $(filter $(LIB)/lib%.so.0,$(PRODUCTS)))
ABI_BUILD = $(BUILD)/lint-gcc
abi-dumps: lint-gcc
	@$(MAKE) -s $(call strict_build,gcc) $(addprefix $(ABI_BUILD)/lib/,$(ABI_LIBRARIES))
	@for library in $(ABI_LIBRARIES); do \
		abidw --exported-interfaces-only --headers-dir include --drop-private-types \
			--no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --type-id-style hash \
			$(ABI_BUILD)/lib/$$library --out-file $(ABI_BUILD)/$$library.abi || exit 1; done
lint-abi: abi-dumps
	@[ "$$(uname -m)" = x86_64 ] || { echo 'skipped: the ABI baseline is for x86-64'; exit 0; }; \
	for library in $(ABI_LIBRARIES); do \
		abidiff --no-added-syms tests/package/abi/$$library.abi $(ABI_BUILD)/$$library.abi || exit 1; done
abi-baseline: abi-dumps
	cp $(ABI_BUILD)/*.abi tests/package/abi/
