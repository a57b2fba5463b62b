# Private code that any part may link. It is an archive, so each takes only what it uses.
BASE := $(OBJ)/libbase.a
BASE_OBJECTS := $(call objects,$(wildcard src/base/*.c))
$(BASE): $(BASE_OBJECTS)
	$(archive)
$(OBJ)/src/% $(OBJ)/adapters/%: PART_FLAGS += -Isrc

CORE_SOURCES := $(filter-out %/static_home.c,$(wildcard $(addsuffix /*.c,src/logger src/records \
	src/loader adapters/host adapters/mock)))
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))

# A query is a few cycles, and one more if it straddles a cache line.
$(OBJ)/src/loader/query.o: PART_FLAGS += -falign-functions=64

$(CORE).0: $(CORE_OBJECTS) $(BASE) src/liburlast.map
	$(call link,$(LIBRARY_FLAGS) -Wl$(comma)-Bsymbolic-functions)
PRODUCTS += $(CORE).0 $(CORE)
