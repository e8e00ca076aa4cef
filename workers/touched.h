/* What the last turn's edits touched, from the change feed. */
#ifndef PATHSHM_WORKERS_TOUCHED_H
#define PATHSHM_WORKERS_TOUCHED_H

#include <pathshm_live.h>
#include <stdbool.h>

typedef struct touched {
    pathshm_state seen;
    pathshm_change *changes; /* of this turn */
    size_t count, capacity;
    uint8_t *marks; /* by node: whether one of those changes is its own, or of a step from it */
    uint32_t width;
    bool unknown; /* the feed was lost, so anything may have changed */
} touched;

/* Starts afresh on `map`. `edits` is zeroed, or has been started before. */
pathshm_status touched_start(touched *edits, pathshm *cache, const pathshm_info *map);
void touched_free(touched *edits);

/* Forgets the last turn's edits, and reads those made since. With none it makes no system call. */
pathshm_status touched_update(touched *edits, pathshm *cache);

/* Whether they touch a path that lists every node, or a corner that it passes. */
bool touched_path(const touched *edits, const pathshm_node *path, size_t length);

#endif
