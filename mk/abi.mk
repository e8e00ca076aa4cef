# `make abi-check` fails if the libraries break the ABI that libpathshm/abi records, and
# `make abi-record` records theirs. `make test-abi` shows on altered copies what the check catches.

.PHONY: abi-check abi-record test-abi
abi-check abi-record: abi-%: $(CORE_LIBRARY) $(BUILDER_LIBRARY)
	@CC='$(CC)' tests/abi/compare $* $(BUILD)

test-abi:
	@tests/abi/changes
