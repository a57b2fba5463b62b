# What the cuda, hip and level_zero adapters share. They need no vendor's header.

HOOK := $(LIB)/urlast/liburlast-hook.so
HOOK_OBJECTS := $(call objects,$(wildcard adapters/common/hook/*.c))
PRODUCTS += $(HOOK)
# It is preloaded into programs that have no sanitizer, and its assembly is hidden from LTO.
$(HOOK) $(HOOK_OBJECTS): private SANITIZER_FLAGS :=
$(HOOK) $(HOOK_OBJECTS): private override CFLAGS += -fno-lto
$(HOOK): $(HOOK_OBJECTS) adapters/common/hook/hook.map
	$(link_library)

BACKEND_OBJECTS := $(ADAPTER_COMMON_OBJECTS) \
	$(call objects,$(addprefix adapters/common/,arguments.c capture.c report.c))

# $(eval $(call hooked_adapter,NAME[,VERSION_SCRIPT])) builds adapters/NAME/*.c. The hook reaches
# the core through the adapter, so each depends on the core even if it calls none of it.
define hooked_adapter
PRODUCTS += $$(LIB)/urlast/liburlast_$1.so
$$(LIB)/urlast/liburlast_$1.so: private PART_LIBS += -Wl,-rpath,'$$$$ORIGIN' \
	-Wl,--no-as-needed $$(CORE)
$$(LIB)/urlast/liburlast_$1.so: $(call objects,$(wildcard adapters/$1/*.c)) $$(BACKEND_OBJECTS) \
		$$(HOOK) $$(CORE) $(or $2,adapters/common/backend.map)
	$$(link_module)
endef
