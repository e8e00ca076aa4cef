/* A control group's memory limit counts shared memory, and the kernel kills to enforce it. */
#ifndef PATHSHM_SEGMENT_CGROUP_H
#define PATHSHM_SEGMENT_CGROUP_H

#include <stdint.h>

/* The least that any memory limit over this process leaves, or UINT64_MAX. `root` is put before
 * /proc and /sys; it is "" outside the tests. */
uint64_t cgroup_room(const char *root);

#endif
