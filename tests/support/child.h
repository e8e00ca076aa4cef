/* Processes that work beside a test. */
#ifndef PATHSHM_TESTS_CHILD_H
#define PATHSHM_TESTS_CHILD_H

#include "support/caches.h"

#include <stdbool.h>
#include <unistd.h>

typedef pathshm_status job(void *context);

/* Runs `work` in a child that exits with 0 if it returns PATHSHM_OK, and dies with its parent. */
pid_t child_start(job *work, void *context);

/* Waits for the child, which must die of SIGKILL (true) or succeed (false). */
bool child_was_killed(pid_t child);

/* Zeroed memory that children share with the test. */
void *shared_zeroes(size_t bytes);

/* The test's time limit ends a wait that is in vain. */
#define WAIT_UNTIL(condition) \
    while (!(condition))      \
    usleep(200)

#endif
