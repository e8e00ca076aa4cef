# The C in the docs is real. Each ```c block with a main() in docs/recipes.md is compiled and run on
# a cache of docs/examples/town.txt, and each in README.md is compiled.

RECIPES := $(BUILD)/recipes

.PHONY: test-recipes
test-recipes: $(CORE_LIBRARY) $(BUILD)/bin/pathshm
	@rm -rf $(RECIPES) && mkdir -p $(RECIPES)
	@awk -v folder=$(RECIPES) -f mk/extract-c.awk README.md docs/recipes.md
	@for source in $(RECIPES)/*.c; do \
		$(LINK) -std=c99 -Ilibpathshm/include $(WARNINGS) -Werror $$source $(PROGRAM_LIBS) \
			-o $${source%.c} || exit 1; \
	done
	@cache=pathshm-recipes-$$$$; trap '$(BUILD)/bin/pathshm destroy $$cache >/dev/null' EXIT; \
	trap 'exit 1' INT TERM; \
	for source in $(RECIPES)/recipes-*.c; do \
		$(BUILD)/bin/pathshm build $$cache docs/examples/town.txt --replace >/dev/null && \
		$${source%.c} $$cache >$${source%.c}.out || { echo "$$source failed"; exit 1; }; \
		! grep -vxF -f docs/recipes.md $${source%.c}.out || \
			{ echo "$$source prints the above, which docs/recipes.md lacks"; exit 1; }; \
	done

test-more: test-recipes
