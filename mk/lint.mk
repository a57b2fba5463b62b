# `make lint`. clang-tidy sees each file with the flags that it is compiled with.

SOURCE_DIRS := $(wildcard include src adapters tests examples)
find_sources = $(shell find $(SOURCE_DIRS) -type f \( $1 \))
FORMATTED = $(call find_sources,-name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cl' -o -name '*.cu')
SCRIPTS = $(wildcard .ci/run) $(call find_sources,-name '*.sh' -o -name '*.bash')
SHIPPED_OBJECTS = $(filter $(OBJ)/src/% $(OBJ)/adapters/%,$(OBJECTS))

.PHONY: lint format lint-format lint-tidy lint-shell lint-man lint-gcc lint-clang shipped-objects
lint: lint-format lint-tidy lint-shell lint-man lint-gcc lint-clang

format:
	@clang-format -i $(FORMATTED)
lint-format:
	@clang-format --dry-run --Werror $(FORMATTED)
lint-shell:
	@$(if $(strip $(SCRIPTS)),shellcheck -x $(SCRIPTS))
lint-man:
	@$(if $(wildcard man/*),mandoc -T lint -W warning man/*)

lint-tidy: $(sort $(OBJECTS:.o=.tidy))
tidy = $(call say,TIDY) clang-tidy --quiet $< -- $1 >$@ 2>&1 || { cat $@; exit 1; }
$(OBJ)/%.tidy: %.c $(OBJ)/%.o .clang-tidy
	$(call tidy,$(C_FLAGS))
$(OBJ)/%.tidy: %.cpp $(OBJ)/%.o .clang-tidy
	$(call tidy,$(CXX_FLAGS))

shipped-objects: $(SHIPPED_OBJECTS)
	@:
lint-gcc lint-clang: lint-%:
	@$(MAKE) BUILD=$(BUILD)/lint-$* CC=$* CFLAGS='-O2 -Wconversion -Werror' shipped-objects
