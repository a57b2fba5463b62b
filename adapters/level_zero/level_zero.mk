$(eval $(call hooked_adapter,level_zero))
