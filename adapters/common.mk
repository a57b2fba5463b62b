# Code that adapters share. It is linked into each, and included as "common/NAME.h".
ADAPTER_COMMON_OBJECTS := $(call objects,$(addprefix adapters/common/,environment.c library.c)) $(BASE)
$(OBJ)/adapters/%: PART_FLAGS += -Iadapters
