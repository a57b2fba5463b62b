REPORT_OBJECTS := $(call objects,$(wildcard src/report/*.c))

$(LIB)/urlast/report.so: $(REPORT_OBJECTS) $(CORE) src/report/report.map
	$(link_module)
PRODUCTS += $(LIB)/urlast/report.so
