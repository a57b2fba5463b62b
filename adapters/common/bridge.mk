# $(eval $(call bridge,NAME,OBJECT...)) links adapters/NAME/*.c as a bridge.
define bridge
$$(LIB)/urlast/liburlast_$1.so: $(call objects,$(wildcard adapters/$1/*.c) adapters/common/bridge.c) $2 \
		adapters/common/backend.map $$(CORE)
	$$(link_module)
PRODUCTS += $$(LIB)/urlast/liburlast_$1.so
endef
