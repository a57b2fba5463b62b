REPORT_OBJECTS := $(call objects,$(wildcard src/report/*.c))
# What a module links to use unseen.h. These need only the C library.
UNSEEN_OBJECTS := $(call objects,$(addprefix src/report/,unseen.c address.c attach.c mailbox.c \
	post.c)) $(BASE)

$(LIB)/urlast/report.so: $(REPORT_OBJECTS) $(BASE) $(CORE) src/report/report.map
	$(link_module)
PRODUCTS += $(LIB)/urlast/report.so
