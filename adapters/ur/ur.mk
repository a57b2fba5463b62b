$(eval $(call bridge,ur))
