# This suite replaces malloc, so it cannot run under a sanitizer.
PLAIN_TESTS += memory
$(eval $(call suite,memory,$(wildcard tests/memory/*.c)))
