/* Taking a name from the segment that has it. */
#ifndef PATHSHM_SEGMENT_INCUMBENT_H
#define PATHSHM_SEGMENT_INCUMBENT_H

#include "segment/segment.h"

/* The segment that has a name now, locked. */
typedef struct incumbent {
    int lock;
    struct stat info;
    segment
        *shared; /* for its control section only; NULL if its header does not say where that is */
} incumbent;

pathshm_status lock_incumbent(const cache_name *name, incumbent *old, pathshm_error *error);
void set_moving(const incumbent *old, bool moving);
void release_incumbent(const incumbent *old);
int remove_name(const char *path);

#endif
