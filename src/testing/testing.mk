TESTING := $(LIB)/liburlast-testing.so
TESTING_OBJECTS := $(call objects,$(wildcard src/testing/*.c))

$(TESTING).0: $(TESTING_OBJECTS) $(BASE) $(CORE) src/testing/liburlast-testing.map
	$(link_library)
PRODUCTS += $(TESTING).0 $(TESTING)

$(eval $(call versioned,src/testing/urlast-testing.pc.in,pkgconfig))
