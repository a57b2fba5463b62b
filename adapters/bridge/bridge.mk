BRIDGE_OBJECTS := $(call objects,$(wildcard adapters/bridge/*.c))

# $(eval $(call bridge,NAME[,OBJECT...])) links adapters/NAME/*.c as a bridge.
define bridge
$$(LIB)/urlast/liburlast_$1.so: $(call objects,$(wildcard adapters/$1/*.c)) $$(BRIDGE_OBJECTS) $2 \
		$$(ADAPTER_COMMON_OBJECTS) adapters/adapter.map $$(CORE)
	$$(link_module)
PRODUCTS += $$(LIB)/urlast/liburlast_$1.so
endef
