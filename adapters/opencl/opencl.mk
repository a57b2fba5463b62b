PACKAGES += ocl-icd-opencl-dev
OPENCL_CODES_OBJECT := $(call objects,adapters/opencl/codes.c)
HAVE_OPENCL := $(call have,CL/cl_layer.h)

ifeq ($(HAVE_OPENCL),)
$(call leave_out,opencl,the OpenCL adapter,ocl-icd-opencl-dev)
else
OPENCL_ADAPTER := $(LIB)/urlast/liburlast_opencl.so
OPENCL_SOURCES := $(filter-out %/no_platform.c,$(wildcard adapters/opencl/*.c adapters/opencl/*/*.c))

$(OPENCL_ADAPTER): $(call objects,$(OPENCL_SOURCES)) $(ADAPTER_COMMON_OBJECTS) \
		adapters/opencl/opencl.map $(CORE)
	$(link_module)

$(LIB)/urlast/opencl-no-platform.so: $(call objects,adapters/opencl/no_platform.c) \
		adapters/opencl/no_platform.map $(OPENCL_ADAPTER)
	$(link_library)

PRODUCTS += $(OPENCL_ADAPTER) $(LIB)/urlast/opencl-no-platform.so
endif
