# The parts of explaining that know no backend. They are linked into each adapter that uses them,
# and included as "explain/NAME.h".
PACKAGES += uthash-dev
HAVE_EXPLAIN := $(call have,uthash.h)
EXPLAIN := $(OBJ)/libexplain.a

ifneq ($(HAVE_EXPLAIN),)
$(EXPLAIN): $(call objects,$(wildcard adapters/explain/*.c))
	$(call say,AR) rm -f $@ && $(AR) rcs $@ $^
endif
