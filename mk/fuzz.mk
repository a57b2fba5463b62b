# libFuzzer targets. A part adds a name to FUZZERS, and sets FUZZ_SOURCES_NAME and FUZZ_LIBS_NAME.
# `make check` runs each briefly from a fixed seed; `make fuzz FUZZ_FLAGS=-max_total_time=600` looks
# for longer.

FUZZ_FLAGS ?= -seed=1 -runs=100000 -max_total_time=20

define fuzzer
$$(BUILD)/fuzzers/$1: private PART_LIBS += -fsanitize=fuzzer $(FUZZ_LIBS_$1)
$$(BUILD)/fuzzers/$1: $(call objects,$(FUZZ_SOURCES_$1)) $$(BASE) $$(CORE)
	$$(link_program)
endef
$(foreach name,$(FUZZERS),$(eval $(call fuzzer,$(name))))

.PHONY: fuzz run-fuzzers
fuzz:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' run-fuzzers

run-fuzzers: $(addprefix $(BUILD)/fuzzers/,$(FUZZERS))
	@for name in $(FUZZERS); do \
		corpus=$(BUILD)/corpus/$$name; rm -rf $$corpus; mkdir -p $$corpus; \
		$(BUILD)/fuzzers/$$name $(FUZZ_FLAGS) -artifact_prefix=$$corpus- $$corpus \
			$$(ls -d tests/fuzz/seeds/$$name 2>/dev/null) >$$corpus.log 2>&1 || \
			{ tail -n 60 $$corpus.log; exit 1; }; \
		echo "fuzz $$name: $$(grep -a '^Done' $$corpus.log)"; \
	done
