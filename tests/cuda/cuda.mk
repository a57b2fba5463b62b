OPTIONAL_SETS += cuda
OPTIONAL_cuda := cuda-version=13.2 cuda-compat cuda-cudart-dev cuda-crt-dev_linux-64 cuda-driver-dev \
	cuda-nvrtc-dev libnvjitlink-dev cuda-nvcc-tools

TESTS += cuda
$(eval $(call suite,cuda,tests/cuda/cuda.c $(BACKEND_SUPPORT)))
$(BUILD)/tests/cuda: private PART_LIBS += $(TEST_CUDA) -Wl,-rpath,'$$ORIGIN/cuda-driver'
$(BUILD)/tests/cuda: $(TEST_CUDA)

ifneq ($(call have_optional,cuda),)
CUDA_TOOLKIT := $(OPTIONAL)/cuda/targets/x86_64-linux
CUDA_LIBS := -L$(CUDA_TOOLKIT)/lib -Wl,-rpath,$(CUDA_TOOLKIT)/lib
$(OBJ)/tests/cuda/real/%: PART_FLAGS += -isystem $(CUDA_TOOLKIT)/include \
	-DCUDA_TOOLKIT='"$(CUDA_TOOLKIT)"'

$(BUILD)/tests/cuda-shared: private PART_LIBS += $(CUDA_LIBS) -lcudart
$(BUILD)/tests/cuda-static: private PART_LIBS += $(CUDA_LIBS) -lcudart_static -lstdc++
$(BUILD)/tests/cuda-shared $(BUILD)/tests/cuda-static: $(call objects,tests/cuda/real/program.c)
	$(call link)

PLAIN_TESTS += cuda-real
$(eval $(call suite,cuda-real,$(addprefix tests/cuda/real/,driver.c compilers.c programs.c) \
	$(BACKEND_HEADER_SUPPORT)))
$(BUILD)/tests/cuda-real: private PART_LIBS += $(CUDA_LIBS) -lcudart -lnvrtc -lnvJitLink \
	$(REAL_CUDA)/libcuda.so.1
test-cuda-real: private TEST_ENV = LD_LIBRARY_PATH=$(REAL_CUDA) CUDA_VISIBLE_DEVICES=-1
test-cuda-real: $(BUILD)/tests/cuda-shared $(BUILD)/tests/cuda-static
else
$(call skip,cuda-real,the cuda adapter on NVIDIA's own libraries; run make deps-optional)
endif

PLAIN_TESTS += cuda-gpu
$(eval $(call suite,cuda-gpu,tests/cuda/gpu.c $(BACKEND_SUPPORT)))
test-cuda-gpu: private TEST_ENV = $(if $(GPU),RUN_ON_GPU=1)

ifdef HAVE_TOOL
CUDA_MODEL := $(BUILD)/tests/cuda-model/libcuda.so.1
$(CUDA_MODEL): $(call objects,$(wildcard tests/cuda/model/*.c))
	$(call link,-shared -Wl$(comma)-Bsymbolic$(comma)-soname$(comma)$(@F))
$(OBJ)/tests/cuda/mistakes/program.o: private override CFLAGS += -g -O0
$(BUILD)/tests/cuda-mistaken: private PART_LIBS += $(CUDA_MODEL)
$(BUILD)/tests/cuda-mistaken: $(call objects,tests/cuda/mistakes/program.c) $(CUDA_MODEL)
	$(call link)

PLAIN_TESTS += cuda-explained
$(eval $(call suite,cuda-explained,tests/cuda/mistakes/suite.c tests/backends/explained.c \
	$(BACKEND_SUPPORT)))
test-cuda-explained: private TEST_ENV = $(if $(GPU),RUN_ON_GPU=1)
test-cuda-explained: $(BUILD)/tests/cuda-mistaken
endif

BENCH_CUDA := $(BUILD)/bench/cuda-driver/libcuda.so.1
$(BENCH_CUDA): $(call objects,tests/cuda/bench/driver.c)
	$(call link,-shared -Wl$(comma)-soname$(comma)$(@F))
BENCHES += cuda
$(eval $(call benchmark,cuda,tests/cuda/bench/bench.c))
bench-cuda: private BENCH_ENV = LD_LIBRARY_PATH=$(dir $(BENCH_CUDA))
bench-cuda: $(BENCH_CUDA)
