/* Stopping the library at a chosen step. These work in the programs of tests/sharing, whose copy of
 * the library is built with crash points and reports every function call. */
#ifndef PATHSHM_TESTS_VICTIM_H
#define PATHSHM_TESTS_VICTIM_H

#include "support/child.h"

#include <stdbool.h>

/* A child that runs `prepare`, which may be NULL, then `work`, and stops before the shared write of
 * `work` that has the number `write`, from 0. Returns 0 if it ran out of writes, and succeeded. */
pid_t victim_start(job *prepare, job *work, void *context, unsigned write);

/* Lets it make one write. False if that was its last, and it succeeded. */
bool victim_step(pid_t victim);

/* Lets it run to its end, which must be success. */
void victim_finish(pid_t victim);

/* Runs `work` in this process, and `intrude` when that makes the function call numbered `call`, as
 * if it had been descheduled there. Both must return PATHSHM_OK. Returns the number of calls made,
 * so `intrude` ran if that is more than `call`. */
unsigned interrupt(job *work, unsigned call, job *intrude, void *context);

#endif
