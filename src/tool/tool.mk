TOOL := $(BIN)/urlast
PACKAGES += libjansson-dev libdw-dev libiberty-dev
TOOL_LIBS := -ljansson -ldw -lelf -liberty

ifeq ($(call have,jansson.h elfutils/libdwfl.h libiberty/demangle.h),)
$(call leave_out,tool,the urlast command,libjansson-dev$(comma) libdw-dev and libiberty-dev)
else
HAVE_TOOL := yes
TOOL_SOURCES := $(wildcard src/tool/*.c) $(JUDGE_SOURCES) \
	$(addprefix src/report/,address.c identity.c mailbox.c shape.c) \
	$(addprefix src/testing/,catalog.c escape.c rules.c spelling.c)

$(TOOL): private PART_LIBS += $(TOOL_LIBS)
$(TOOL): $(call objects,$(TOOL_SOURCES)) $(BASE) $(CORE)
	$(link_program)
PRODUCTS += $(TOOL)
DATA_FILES += src/tool/urlast.bash:share/bash-completion/completions/urlast
endif
