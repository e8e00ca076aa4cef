/* A forked child that is cut off from its host: none of the host's signal handlers runs in it, it
 * holds none of the host's descriptors, it prints nowhere, it can call rand(), and it dies with the
 * thread that started it. */
#ifndef PATHSHM_BUILD_PARTITION_ISOLATED_H
#define PATHSHM_BUILD_PARTITION_ISOLATED_H

#include <stdbool.h>
#include <sys/types.h>

/* The child calls `work` and exits. Returns its id, or -1 with errno set. */
pid_t isolated_start(void (*work)(void *context), void *context);

/* Never waits. Once it is true the child is gone, and its id must not be used again. */
bool isolated_has_ended(pid_t child);

/* Waits for the child to end, after killing it if `at_once`. */
void isolated_reap(pid_t child, bool at_once);

#endif
