# Each part keeps its rules in a .mk file beside its sources; mk/ has what they share.

VERSION := $(shell sed -n 's/.*URLAST_VERSION "\(.*\)"/\1/p' include/urlast/urlast.h)
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g

.DEFAULT_GOAL := all
MAKEFLAGS += --no-builtin-rules --no-print-directory

PARTS := src/core.mk $(sort $(wildcard src/*/*.mk)) adapters/adapters.mk $(sort $(wildcard adapters/*/*.mk)) \
	tests/support/support.mk \
	$(filter-out tests/support/%,$(sort $(wildcard examples/*.mk tests/*/*.mk)))

include mk/rules.mk $(PARTS) mk/deps.mk

# What can be built is decided while the rules are read, so goals named beside `deps` or `clean`
# wait for a second make.
FIRST_GOALS := $(filter clean deps deps-optional,$(MAKECMDGOALS))
LATER_GOALS := $(filter-out $(FIRST_GOALS),$(MAKECMDGOALS))
ifneq ($(and $(FIRST_GOALS),$(LATER_GOALS)),)
.PHONY: $(LATER_GOALS) later-goals
$(LATER_GOALS): later-goals
	@:
later-goals: $(FIRST_GOALS)
	@$(MAKE) $(LATER_GOALS)
else
include mk/fuzz.mk mk/goals.mk mk/install.mk mk/lint.mk mk/quality.mk
endif

.PHONY: clean
clean:
	rm -rf $(filter-out $(BUILD)/optional,$(wildcard $(BUILD)/*))
