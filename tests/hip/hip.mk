OPTIONAL_SETS += hip
OPTIONAL_hip := hip-runtime-amd=6.3.3

# hipcc's programs run on AMD's real runtime, over a model of the library beneath it.
HIPCC_PACKAGES := hipcc libhsa-runtime-dev rocm-device-libs
PACKAGES += $(HIPCC_PACKAGES)
HAVE_HIPCC := $(and $(HAVE_HIP),$(call have,hsa/hsa.h),$(call have_program,hipcc))
HSA_MODEL := $(BUILD)/tests/hsa-model/libhsa-runtime64.so.1
ifneq ($(HAVE_HIPCC),)
$(OBJ)/tests/hip/model/%: PART_FLAGS += -Wno-unused-parameter
$(HSA_MODEL): $(call objects,$(wildcard tests/hip/model/*.c)) tests/hip/model/hsa.map
	$(call link,-shared -Wl$(comma)-Bsymbolic$(comma)-soname$(comma)$(@F) \
		-Wl$(comma)--version-script=$(lastword $^))
endif

ifneq ($(HAVE_HIP),)
HIP_TEST_SOURCES := $(addprefix tests/hip/,hip.c codes.c comgr.c macros.cpp) $(BACKEND_HEADER_SUPPORT)
$(OBJ)/tests/hip/%: PART_FLAGS += -D__HIP_PLATFORM_AMD__

TESTS += hip
$(eval $(call suite,hip,$(HIP_TEST_SOURCES)))
$(BUILD)/tests/hip: private PART_LIBS += -lamdhip64 -lamd_comgr -lstdc++

# The same tests on HIP 6, whose package has libraries but no headers.
ifneq ($(call have_optional,hip),)
PLAIN_TESTS += hip-6
$(eval $(call suite,hip-6,$(HIP_TEST_SOURCES)))
$(BUILD)/tests/hip-6: private PART_LIBS += -Wl,-rpath,$(OPTIONAL)/hip/lib -Wl,--allow-shlib-undefined \
	$(patsubst %,$(OPTIONAL)/hip/lib/lib%.so,hiprtc amdhip64 amd_comgr)
else
$(call skip,hip-6,the hip adapter on HIP 6; run make deps-optional)
endif
else
$(call leave_out,hip,the tests of the hip adapter,libamdhip64-dev libamd-comgr-dev)
endif
