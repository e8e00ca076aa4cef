/* Assertions on the library's own invariants. They are on in the tests' copies of the library, and
 * off in a release, which never aborts. Input, and whatever a racing reader loads, is checked by
 * ordinary code instead. */
#ifndef PATHSHM_BASE_ASSERT_H
#define PATHSHM_BASE_ASSERT_H

#ifdef PATHSHM_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
