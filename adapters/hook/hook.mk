PROCESSOR ?= $(or $(notdir $(wildcard adapters/hook/$(firstword $(subst -, ,$(shell $(CC) \
	-dumpmachine))))),unsupported)

# The hook is preloaded into programs that have no sanitizer, so in a sanitized build it has its own
# copy of the code that it shares with other parts.
ifeq ($(SANITIZE),)
HOOK_SHARED := $(ELF) $(UNSEEN_OBJECTS)
else
HOOK_SHARED := $(OBJ)/unsanitized/libshared.a
$(HOOK_SHARED): $(patsubst $(OBJ)/%,$(OBJ)/unsanitized/%,$(ELF_OBJECTS) \
		$(filter %.o,$(UNSEEN_OBJECTS)) $(BASE_OBJECTS))
	$(archive)
$(OBJ)/unsanitized/%.o: PART_FLAGS += -Isrc -Iadapters
$(OBJ)/unsanitized/%.o: private SANITIZER_FLAGS :=
$(OBJ)/unsanitized/%.o: %.c $(OBJ)/%.o
	$(compile)
endif

HOOK_OBJECTS := $(call objects,$(wildcard adapters/hook/*.c adapters/hook/slots/*.c))
processor_objects = $(call objects,$(wildcard adapters/hook/$1/*.c))
$(OBJ)/adapters/hook/%.o: private SANITIZER_FLAGS :=
# LTO would not see what the trampoline's assembly refers to.
$(OBJ)/adapters/hook/%.o: private override CFLAGS += -fno-lto
$(HOOK): private SANITIZER_FLAGS :=
$(HOOK): $(HOOK_OBJECTS) $(call processor_objects,$(PROCESSOR)) $(HOOK_SHARED) adapters/hook/hook.map
	$(link_library)
PRODUCTS += $(HOOK)
