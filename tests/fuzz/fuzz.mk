FUZZERS += log_settings escape
FUZZ_SOURCES_log_settings := tests/fuzz/log_settings.c src/logger/settings.c
FUZZ_SOURCES_escape := tests/fuzz/escape.c
