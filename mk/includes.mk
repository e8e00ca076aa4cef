# `make lint` also holds the order of the library's folders, which docs/architecture.md lists.

.PHONY: lint-includes
lint: lint-includes
lint-includes:
	@$(PYTHON) mk/check_includes.py
