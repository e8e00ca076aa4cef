/* What the fuzzers of the map readers share. */
#ifndef PATHSHM_TESTS_FUZZ_READER_H
#define PATHSHM_TESTS_FUZZ_READER_H

#include <pathshm_build.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* Reads the input, and aborts unless the result is a sound map or a proper error. Whatever follows
 * a line "--next--" stands in for the next file that the reader opens. */
void fuzz_reader(const uint8_t *data, size_t bytes, pathshm_read_options options);

#endif
