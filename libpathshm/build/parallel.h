/* Spreading numbered tasks over the cores. */
#ifndef PATHSHM_BUILD_PARALLEL_H
#define PATHSHM_BUILD_PARALLEL_H

#include <stddef.h>
#include <stdint.h>

/* The cores that this process may run on. */
uint32_t usable_cores(void);

/* Calls `task` for 0 to `count` - 1, begun in that order, and returns when all are done. The caller
 * is one of the `threads`, so this works even if no thread can be started. 0 is one for each core.
 */
void parallel_for(uint32_t threads, size_t count, void (*task)(void *context, size_t number),
                  void *context);

#endif
