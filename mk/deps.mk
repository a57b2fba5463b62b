# Installing what the build, the tests and the linters need.

PACKAGES += g++ pkg-config clang libclang-rt-14-dev gcovr abigail-tools
PACKAGES += clang-format clang-tidy shellcheck mandoc mypy python3 binutils
MISSING_PACKAGES = $(shell for package in $(sort $(PACKAGES)); do \
	dpkg-query -W -f '$${db:Status-Status}\n' $$package 2>/dev/null | grep -qx installed || \
	echo $$package; done)
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: deps deps-optional
deps:
	@set -- $(MISSING_PACKAGES); [ $$# -eq 0 ] || { $(AS_ROOT) apt-get update && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y --no-install-recommends "$$@"; }

# Several of these packages have proprietary licences, so nothing installs them unasked.
deps-optional:
	@command -v micromamba >/dev/null || \
		{ echo 'make deps-optional needs micromamba on PATH' >&2; exit 1; }
	$(foreach set,$(sort $(OPTIONAL_SETS)),$(if $(call have_optional,$(set)),,\
		micromamba create -y -q -p $(OPTIONAL)/$(set) -c conda-forge $(OPTIONAL_$(set)) &&)) true
