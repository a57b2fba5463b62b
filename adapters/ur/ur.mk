$(eval $(call bridge,ur,$(ADAPTER_COMMON_OBJECTS)))
