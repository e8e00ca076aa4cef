#ifndef PATHSHM_CACHE_EDITORS_H
#define PATHSHM_CACHE_EDITORS_H

#include "cache/handle.h"

/* Takes the editors' lock of the map that has the handle's name now, moving the handle there if
 * need be, and finishes what a dead holder left. Release it with unlock_editors(). */
pathshm_status editors_enter(pathshm *cache, double timeout, int *lock);

#endif
