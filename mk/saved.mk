# This test makes each of the library's allocations fail in turn.
$(BUILD)/tests/build/memory: TEST_LIBS += \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=aligned_alloc

# The seeds are the saved files that the tests keep.
FUZZ_ARGS_load := -max_len=16384
