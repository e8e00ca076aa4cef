/* Places where a test build may stop or kill the process: before each write that other processes
 * can see. In every other build they are nothing. */
#ifndef PATHSHM_BASE_CRASH_POINT_H
#define PATHSHM_BASE_CRASH_POINT_H

#include <stdatomic.h>

/* The tests define this. */
void crash_point(void);

#ifdef PATHSHM_CRASH_POINTS
#define CRASH_POINT() crash_point()
#else
#define CRASH_POINT() ((void)0)
#endif

#define SHARED_STORE(place, value, order) \
    (CRASH_POINT(), atomic_store_explicit(place, value, order))

/* For a statistic that has one writer, and that orders nothing. */
#define SHARED_COUNT(place, amount)                                                   \
    SHARED_STORE(place, atomic_load_explicit(place, memory_order_relaxed) + (amount), \
                 memory_order_relaxed)

#endif
