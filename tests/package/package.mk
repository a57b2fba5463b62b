# What a user gets: the archive built with gcc, and a git clone built with clang, each installed.
PACKAGES += cmake dpkg-dev git python3 binutils

ifneq ($(and $(HAVE_OPENCL),$(HAVE_TOOL)),)
PLAIN_TESTS += package
$(eval $(call suite,package,$(wildcard tests/package/*.c)))

.PHONY: install-from-archive install-from-git
test-package: install-from-archive
install-from-archive: dist
	@tests/package/install.sh $(BUILD)/urlast-$(VERSION).tar.gz $(BUILD)/installed/archive CC=gcc

ifneq ($(wildcard .git),)
test-package: install-from-git
test-package: TEST_ENV += INSTALLED_FROM_GIT=1
install-from-git:
	@tests/package/install.sh 'file://$(CURDIR)' $(BUILD)/installed/git CC=clang
endif
endif
