/* Taking a name from the segment that has it, whichever release built that.
 *
 * Whoever moves a name holds an OFD lock on the first byte of its file, and the editors' lock, and
 * sets `moving` first. In release 0.1 those two locks are one, and `moving` lies after the fixed
 * sections. In every later layout, all that is needed has a fixed place in the control section. */
#ifndef PATHSHM_SEGMENT_INCUMBENT_H
#define PATHSHM_SEGMENT_INCUMBENT_H

#include "segment/segment.h"

/* The segment that has a name now, locked. */
typedef struct incumbent {
    int descriptor;
    struct stat info;
    uint32_t layout_version; /* 0 if it is no cache, or its header is too damaged to tell */
    segment *mapped;         /* only as far as its control section; NULL likewise */
    _Atomic uint32_t *moving, *edit_signal, *repair_signal;
    _Atomic uint64_t *committed;
} incumbent;

/* Does not check the map: editors are waiting, and a damaged map's readers must be moved too. */
pathshm_status lock_incumbent(const cache_name *name, double timeout, incumbent *old,
                              pathshm_error *error);
void release_incumbent(const incumbent *old);

void set_moving(const incumbent *old, bool moving);

/* Maps all of it, and finishes the batch of an editor that died. Release `*shared`
 * whatever this returns. */
pathshm_status attach_incumbent(const incumbent *old, const cache_name *name, segment **shared,
                                pathshm_error *error);

/* Returns as unlink() does. */
int remove_name(const char *path);

#endif
