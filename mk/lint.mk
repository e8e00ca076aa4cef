# `make lint` checks all code; `make lint-c LINT_C='a.c b.c'` some; `make format` rewrites layout.

SOURCE_FOLDERS := $(wildcard libpathshm admin workers bench tests docs mk packaging .ci)
LINT_C ?= $(shell find $(SOURCE_FOLDERS) -name '*.[ch]' -o -name '*.cpp')
SHELL_SCRIPTS = $(shell grep -rlIE '^.!/(usr/)?bin/(env )?(ba)?sh$$' $(SOURCE_FOLDERS)) \
	$(wildcard admin/*.bash)
# `make lint-node` has the files that need Node's headers.
TIDY_TARGETS = $(addprefix tidy/,$(filter-out $(NODE_SOURCE)/%,$(filter %.c,$(LINT_C))))
MYPY = $(PYTHON) -m mypy --enable-incomplete-feature=Unpack --cache-dir=$(BUILD)/mypy --no-error-summary
# The analyser's default depth takes four times as long.
TIDY_FLAGS += $(LANGUAGE) $(WARNINGS) $(TEST_FLAGS) -I. \
	-Xclang -analyzer-config -Xclang max-nodes=25000

.PHONY: lint lint-c lint-format lint-python lint-lua lint-shell lint-man format
lint: lint-python lint-lua lint-shell lint-man lint-c
lint-c: lint-format $(TIDY_TARGETS)

lint-format:
	@clang-format --dry-run --Werror $(LINT_C)

tidy/%:
	@out=$$(clang-tidy --quiet $* -- $(TIDY_FLAGS) 2>&1) || { echo "$$out"; exit 1; }

lint-python:
	@$(PYTHON) -m flake8 $(SOURCE_FOLDERS) tests/bindings/run bench/bindings/run
	@$(MYPY)
	@MYPYPATH=$(PYTHON_SOURCE) $(MYPY) docs/bindings/example.py bench/bindings/paths.py bench/bindings/run

lint-lua:
	@out=$$($(call system_tool,luacheck) --no-color -q $(SOURCE_FOLDERS) *.rockspec) || \
		{ echo "$$out"; exit 1; }

lint-shell:
	@$(call system_tool,shellcheck) $(SHELL_SCRIPTS)

# groff succeeds whatever it warns of.
lint-man:
	@! for page in docs/man/*.[1-9]; do groff -t -man -ww -z -Tutf8 $$page 2>&1; done | grep .

format:
	@clang-format -i $(LINT_C)
