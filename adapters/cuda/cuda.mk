$(eval $(call hooked_adapter,cuda,adapters/cuda/cuda.map,gpu))
# Its own unwinder, so that it brings no library but the core into a program.
$(LIB)/urlast/liburlast_cuda.so: private PART_LIBS += -static-libgcc
