/* How much memory is left. Shared memory counts against the machine and against a control group,
 * and past either the kernel kills a process rather than refuse it.
 *
 * `root` is put before /proc and /sys; it is "" outside the tests. */
#ifndef PATHSHM_BUILD_MEMORY_H
#define PATHSHM_BUILD_MEMORY_H

#include <stdint.h>

/* What the machine could give without killing, swap included, or UINT64_MAX if it does not say. */
uint64_t machine_room(const char *root);

/* The least that any cgroup's memory limit over this process leaves, or UINT64_MAX. */
uint64_t cgroup_room(const char *root);

/* The address space that this process uses, or 0 if that can't be told. */
uint64_t mapped_bytes(void);

#endif
