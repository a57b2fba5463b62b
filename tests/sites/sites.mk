PACKAGES += libboost-dev
OPTIONAL_SETS += python3.12 python3.13 python3.14 python3.14t python3.15
$(foreach version,3.12 3.13 3.14 3.15,$(eval OPTIONAL_python$(version) := python=$(version)))
OPTIONAL_python3.14t := python-freethreading=3.14

ifdef HAVE_TOOL
$(OBJ)/tests/sites/%: PART_FLAGS += -DOPTIONAL='"$(OPTIONAL)"'
$(eval $(call suite,sites,$(wildcard tests/sites/*.c)))
test-sites: $(if $(HAVE_HIPCC),$(HSA_MODEL))
PLAIN_TESTS += sites
endif
