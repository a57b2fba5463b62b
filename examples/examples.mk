# The two examples that `make demo` runs. tests/package builds all of them against an install.
DEMOS := host
OBJECTS += $(call object_names,examples/adapter.c examples/exceptions.cpp)

ifneq ($(HAVE_OPENCL),)
DEMOS += opencl
OBJECTS += $(call object_names,examples/runtime.c)
$(BUILD)/examples/opencl: private PART_LIBS += -lOpenCL
endif

DEMO_PROGRAMS := $(addprefix $(BUILD)/examples/,$(DEMOS))
OBJECTS += $(call object_names,$(DEMOS:%=examples/%.c))
$(DEMO_PROGRAMS): $(BUILD)/examples/%: $(OBJ)/examples/%.o $(CORE)
	$(link_program)
