PACKAGES += opencl-c-headers clang-14 llvm-14 llvm-spirv-14 spirv-tools

# In the order in which they include each other.
DEVICE_HEADERS := $(addprefix include/urlast/device/,target.h arguments.h printf.h layout.h \
	values.h append.h log.h)
ITT_HEADERS := include/urlast/device/itt.h src/device/itt/work_item.h

# ---- The host library ----

ifneq ($(call have,CL/cl.h),)
DEVICE_LIBRARY := $(LIB)/liburlast-device.so
$(DEVICE_LIBRARY).0: $(call objects,$(wildcard src/device/*.c)) $(BASE) $(CORE) \
		src/device/liburlast-device.map
	$(link_library)
PRODUCTS += $(DEVICE_LIBRARY).0 $(DEVICE_LIBRARY)
$(eval $(call versioned,src/device/urlast-device.pc.in,pkgconfig))
else
$(call leave_out,device,the host library for device code,opencl-c-headers)
endif

# The headers as one text each, with nothing left to include.
JOINED := $(OBJ)/src/device
join_sources = sed -E '/^$(hash)include (<urlast|")/d'
restart_lines = echo '$(hash)line 1 "<source>"'
$(JOINED)/log.txt: $(DEVICE_HEADERS)
	$(call say,GEN) { $(join_sources) $^ && $(restart_lines); } >$@
$(JOINED)/itt.txt: $(DEVICE_HEADERS) $(ITT_HEADERS) $(wildcard src/device/itt/*.cl)
	$(call say,GEN) { echo '$(hash)define URLAST_FROM_SOURCE' && \
		$(join_sources) $(filter %.h %-wrappers.cl,$^) && \
		echo '$(hash)ifdef URLAST_ITT_COLLECT' && $(join_sources) src/device/itt/collector.cl && \
		echo '$(hash)else' && $(join_sources) src/device/itt/stubs.cl && \
		echo '$(hash)endif' && $(restart_lines); } >$@
$(JOINED)/source.o: $(JOINED)/log.txt $(JOINED)/itt.txt
$(JOINED)/source.%: PART_FLAGS += -DJOINED_FOLDER='"$(JOINED)"'

# ---- The ITT modules ----

SPIRV_TOOLS := clang-14 llvm-link-14 llvm-spirv-14 spirv-as spirv-dis spirv-val
ifeq ($(strip $(foreach tool,$(SPIRV_TOOLS),$(if $(call have_program,$(tool)),,$(tool)))),)
ITT_MODULES := $(patsubst src/device/itt/%.cl,$(LIB)/urlast/device/itt-%,\
	$(wildcard src/device/itt/*.cl))
PRODUCTS += $(addsuffix .bc,$(ITT_MODULES)) $(addsuffix .spv,$(ITT_MODULES))
else
$(call leave_out,itt,the ITT modules for SPIR-V,clang-14 llvm-14 llvm-spirv-14 spirv-tools)
endif

compile_spir = $(call say,CL) clang-14 -target spir64 -cl-std=CL2.0 -O2 -Wall -Werror -Iinclude \
	-emit-llvm -c $< -o $@
$(LIB)/urlast/device/itt-%.bc: src/device/itt/%.cl src/device/itt/spirv.h $(DEVICE_HEADERS) \
		$(ITT_HEADERS)
	$(compile_spir)

# spirv-link takes only modules of one version, so each is reassembled as 1.1, which a kernel's
# specialization constants need.
$(LIB)/urlast/device/%.spv: $(LIB)/urlast/device/%.bc
	$(call say,SPV) llvm-spirv-14 --spirv-max-version=1.1 $< -o $@ && \
		text=$$(spirv-dis --raw-id $@) && \
		printf '%s\n' "$$text" | spirv-as --target-env spv1.1 -o $@ - && spirv-val $@
