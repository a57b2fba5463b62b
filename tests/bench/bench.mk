# The core beside its peers. Intel's Unified Runtime is opt-in, and opened at run time.
PACKAGES += libgit2-dev libssl-dev libspdlog-dev

ifeq ($(call have,git2.h openssl/err.h spdlog/spdlog.h),yes)
BENCHES += records logger loader
$(eval $(call benchmark,records,$(addprefix tests/bench/,records.c reporting.c stage.c)))
$(eval $(call benchmark,logger,$(addprefix tests/bench/,logger.c spdlog_rival.cpp stage.c)))
$(eval $(call benchmark,loader,$(addprefix tests/bench/,loader.c stage.c)))
$(BUILD)/bench/records: private PART_LIBS += -lgit2 -lcrypto
$(BUILD)/bench/logger: private LINKER = $(CXX)
$(BUILD)/bench/logger: private PART_LIBS += $(shell pkg-config --libs spdlog)
$(OBJ)/tests/bench/spdlog_rival.%: PART_FLAGS += $(shell pkg-config --cflags spdlog)
else
$(call skip,bench-core,the core's benchmarks need their peers: run make deps)
endif

ifneq ($(call have_optional,dpcpp),)
bench-records: BENCH_ENV += UR_LOADER=$(OPTIONAL)/dpcpp/lib/libur_loader.so.0
endif
