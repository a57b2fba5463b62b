ifneq ($(HAVE_EXPLAIN),)
$(EXPLAIN): $(call objects,$(wildcard adapters/explain/*.c))
	$(archive)
endif
