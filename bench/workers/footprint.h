/* A process's memory, from /proc. */
#ifndef PATHSHM_BENCH_FOOTPRINT_H
#define PATHSHM_BENCH_FOOTPRINT_H

#include <sys/types.h>

typedef struct footprint {
    double pss_mb;
    /* Pages of private mappings that no other process has. A page of the cache that only this
     * process has touched is not its own, though the kernel's totals count it so. */
    double private_mb;
} footprint;

/* NAN where /proc does not tell. */
footprint footprint_of(pid_t process);

#endif
