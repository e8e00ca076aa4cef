# `make lint` checks all code; `make lint-c LINT_C='a.c b.c'` some; `make format` rewrites layout.

LINT_C ?= $(shell find libpathshm admin workers bench tests docs -name '*.[ch]' -not -path '*/build/*' 2>/dev/null)
TIDY_TARGETS = $(addprefix tidy/,$(filter %.c,$(LINT_C)))
TIDY_FLAGS += $(LANGUAGE) $(TEST_FLAGS) -I.

.PHONY: lint lint-c lint-format format
lint: lint-c
lint-c: lint-format $(TIDY_TARGETS)

lint-format:
	@clang-format --dry-run --Werror $(LINT_C)

tidy/%:
	@out=$$(clang-tidy --quiet $* -- $(TIDY_FLAGS) 2>&1) || { echo "$$out"; exit 1; }

format:
	@clang-format -i $(LINT_C)
