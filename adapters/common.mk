# Code that adapters share, which they include as "FOLDER/NAME.h".
$(OBJ)/adapters/%: PART_FLAGS += -Iadapters
HOOK := $(LIB)/urlast/liburlast-hook.so

ELF := $(OBJ)/libelf.a
ELF_OBJECTS := $(call objects,$(wildcard adapters/elf/*.c))
$(ELF): $(ELF_OBJECTS)
	$(archive)
ADAPTER_COMMON_OBJECTS := $(ELF) $(BASE)

# What an adapter that uses the hook links with. The hook reaches the core through the adapter, so
# that depends on the core even if it calls none of it.
HOOK_CLIENT := $(call objects,adapters/launch/environment.c) $(ADAPTER_COMMON_OBJECTS) $(HOOK) $(CORE)
HOOK_CLIENT_LIBS = -Wl,-rpath,'$$ORIGIN' -Wl,--no-as-needed $(CORE)
