PACKAGES += ocl-icd-opencl-dev
OPENCL_CODES_OBJECT := $(call objects,adapters/opencl/codes.c)
HAVE_OPENCL := $(and $(HAVE_EXPLAIN),$(call have,CL/cl_layer.h))

ifeq ($(HAVE_OPENCL),)
$(call leave_out,opencl,the OpenCL adapter,ocl-icd-opencl-dev $(EXPLAIN_PACKAGES))
else
PRODUCTS += $(LIB)/urlast/liburlast_opencl.so
$(LIB)/urlast/liburlast_opencl.so: private PART_LIBS += $(HOOK_CLIENT_LIBS)
$(LIB)/urlast/liburlast_opencl.so: $(EXPLAIN) $(HOOK_CLIENT) adapters/opencl/opencl.map \
		$(call described,opencl) $(call objects,$(wildcard adapters/opencl/*.c adapters/opencl/*/*.c))
	$(link_module)
endif
