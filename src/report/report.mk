REPORT_OBJECTS := $(call objects,$(wildcard src/report/*.c))
$(OBJ)/src/report/python.%: PART_FLAGS += -Iadapters
# What a module links to use unseen.h. These need only the C library.
UNSEEN_OBJECTS := $(call objects,$(addprefix src/report/,unseen.c address.c attach.c mailbox.c \
	post.c)) $(BASE)

# Its own unwinder, so that it brings no library but the core into a program.
$(LIB)/urlast/report.so: private PART_LIBS += -static-libgcc
$(LIB)/urlast/report.so: $(REPORT_OBJECTS) $(call object_names,adapters/elf/image.c) $(BASE) \
	$(CORE) src/report/report.map
	$(link_module)
PRODUCTS += $(LIB)/urlast/report.so
