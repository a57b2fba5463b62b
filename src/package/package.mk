$(eval $(call versioned,src/package/urlast.pc.in,pkgconfig))
$(eval $(call versioned,src/package/urlastConfig.cmake.in,cmake/urlast))
$(eval $(call versioned,src/package/urlastConfigVersion.cmake.in,cmake/urlast))
$(eval $(call versioned,src/package/urlast-static.pc.in,pkgconfig))

# One object, so that the built-in adapters' constructors are always linked, and so that the
# private names can be made local and cannot clash with a program's.
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
STATIC_OBJECTS := $(filter-out %/loader/home.o,$(CORE_OBJECTS)) \
	$(call object_names,$(wildcard src/flight/*.c) $(JUDGE_SOURCES)) \
	$(call objects,src/loader/static_home.c)
$(OBJ)/urlast.o: src/package/static.ld $(STATIC_OBJECTS) $(BASE)
	$(call say,LD) $(CC) -r -nostdlib -o $@ -T $^ && $(OBJCOPY) --localize-hidden $@
$(LIB)/liburlast.a: $(OBJ)/urlast.o
	$(archive)
$(LIB)/urlast/exports.list: src/package/exports.list
	$(call say,GEN) cp $< $@
PRODUCTS += $(LIB)/liburlast.a $(LIB)/urlast/exports.list
