# What the cuda, hip and level_zero adapters share. They need no vendor's header.
BACKEND_OBJECTS := $(call objects,$(addprefix adapters/common/,arguments.c capture.c report.c))

# $(eval $(call hooked_adapter,NAME[,VERSION_SCRIPT])) builds adapters/NAME/*.c.
define hooked_adapter
PRODUCTS += $$(LIB)/urlast/liburlast_$1.so
$$(LIB)/urlast/liburlast_$1.so: private PART_LIBS += $$(HOOK_CLIENT_LIBS)
$$(LIB)/urlast/liburlast_$1.so: $(call objects,$(wildcard adapters/$1/*.c)) $$(BACKEND_OBJECTS) \
		$$(HOOK_CLIENT) $(or $2,adapters/common/backend.map)
	$$(link_module)
endef
