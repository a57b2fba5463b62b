PACKAGES += bash-completion bsdutils gdb

TOOL_TEST_PROGRAMS := tests/tool/programs

# The tests look for these programs' lines, whatever CFLAGS says.
$(OBJ)/$(TOOL_TEST_PROGRAMS)/%: override CFLAGS += -g
$(OBJ)/$(TOOL_TEST_PROGRAMS)/%: override CXXFLAGS += -g
$(BUILD)/tests/subject: $(call objects,$(TOOL_TEST_PROGRAMS)/subject.c) $(CORE)
	$(link_program)

ifdef HAVE_TOOL
$(eval $(call suite,tool,$(wildcard tests/tool/*.c)))
$(eval $(call suite,tool-system,tests/tool/tool.c tests/tool/foreign/system.c))
$(addprefix $(BUILD)/tests/,tool tool-system): private PART_LIBS += -ljansson
test-tool test-tool-system: $(BUILD)/tests/subject
TESTS += tool
PLAIN_TESTS += tool-system
endif
