$(eval $(call bridge,pi,$(OPENCL_CODES_OBJECT)))
