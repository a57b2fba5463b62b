$(eval $(call hooked_adapter,hip,,gpu))
