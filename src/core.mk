CORE_SOURCES := $(wildcard $(addsuffix /*.c,src/base src/logger src/records src/loader \
	adapters/host adapters/mock))
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))
$(foreach part,base logger records loader,$(OBJ)/src/$(part)/%): PART_FLAGS += -Isrc

# A query is a few cycles, and one more if it straddles a cache line.
$(OBJ)/src/loader/query.o $(OBJ)/src/loader/set.o: PART_FLAGS += -falign-functions=64

$(CORE).0: $(CORE_OBJECTS) src/liburlast.map
	$(call link,$(LIBRARY_FLAGS) -Wl$(comma)-Bsymbolic-functions)
PRODUCTS += $(CORE).0 $(CORE)
