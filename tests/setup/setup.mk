# Why CUDA and HIP fail to start, or to load code.

SETUP_SUPPORT := tests/setup/support.c
$(OBJ)/tests/setup/%: PART_FLAGS += -Iadapters

OPTIONAL_SETS += cuobjdump
OPTIONAL_cuobjdump := cuda-version=13.0 cuda-cuobjdump

TESTS += device-code
$(eval $(call suite,device-code,tests/setup/device_code.c adapters/gpu/demangle.c \
	$(DEVICE_CODE_SOURCES) $(SETUP_SUPPORT)))
$(BUILD)/tests/device-code: $(BASE)
$(BUILD)/tests/device-code: private PART_LIBS += -liberty
test-device-code: private TEST_ENV = PATH="$$PATH:$(OPTIONAL)/cuobjdump/bin"
