/* Adding tests so that one can be run alone, as the deliberate breaks do. */
#ifndef PATHSHM_TESTS_ROUNDS_H
#define PATHSHM_TESTS_ROUNDS_H

#include "support/test.h"

#include <stdlib.h>

/* Runs the test with `_i` from 0 to `rounds` - 1, unless PATHSHM_ONLY names another. */
static inline void add_rounds(TCase *tests, const TTest *test, int rounds) {
    const char *only = getenv("PATHSHM_ONLY");
    if (!only || strcmp(only, test->name) == 0)
        tcase_add_loop_test(tests, test, 0, rounds);
}

#endif
