# Installing, and the source archive. Nothing installed holds an absolute path, so it can be moved.

DESTINATION = $(DESTDIR)$(PREFIX)
HEADERS := $(shell find include -name '*.h')
MAN_PAGES := $(wildcard man/*)

# Each entry is SOURCE:TARGET, with TARGET below the prefix. Parts add theirs to DATA_FILES.
man_target = share/man/man$(subst .,,$(suffix $1))/$2$(suffix $1)
INSTALLED_FILES = $(foreach file,$(PRODUCTS),$(file):$(file:$(BUILD)/%=%)) \
	$(foreach file,$(HEADERS),$(file):$(file)) $(DATA_FILES) \
	$(foreach page,$(MAN_PAGES),$(page):$(call man_target,$(page),$(basename $(notdir $(page)))))
# A page is also found under each other name in its NAME section.
man_names = $(filter-out $(basename $(notdir $1)),\
	$(shell sed -n '/^\.Sh NAME/,/^\.Nd/s/^\.Nm \([^ ]*\).*/\1/p' $1))
INSTALLED_LINKS = $(foreach page,$(MAN_PAGES),$(foreach name,$(call man_names,$(page)),\
	$(notdir $(page)):$(call man_target,$(page),$(name))))

.PHONY: install uninstall dist
install: all $(foreach entry,$(DATA_FILES),$(firstword $(subst :, ,$(entry))))
	@set -e; for entry in $(INSTALLED_FILES); do \
		source=$${entry%:*} target='$(DESTINATION)'/$${entry#*:}; \
		case $$entry in *:bin/*) mode=755 ;; *) mode=644 ;; esac; \
		install -d "$${target%/*}"; \
		if [ -L $$source ]; then cp -Pf $$source "$$target"; \
		else install -m $$mode $$source "$$target"; fi; \
	done
	@set -e; for entry in $(INSTALLED_LINKS); do \
		ln -sf $${entry%:*} '$(DESTINATION)'/$${entry#*:}; done
	@case '$(DESTINATION)' in /usr | /usr/local) ldconfig ;; esac
	@echo 'installed in $(DESTINATION)'

uninstall:
	@for entry in $(INSTALLED_FILES) $(INSTALLED_LINKS); do \
		rm -f '$(DESTINATION)'/$${entry#*:}; done
	@for folder in include/urlast lib/urlast lib/cmake/urlast; do \
		[ ! -d '$(DESTINATION)'/$$folder ] || \
		find '$(DESTINATION)'/$$folder -type d -empty -delete; done

DIST_FILES := $(wildcard Makefile README.md CHANGELOG.md LICENSE .ci .clang-format .clang-tidy \
	mk docs man include src adapters tests examples)
dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner \
		--transform 's,^,urlast-$(VERSION)/,' --file $(BUILD)/urlast-$(VERSION).tar.gz $(DIST_FILES)
