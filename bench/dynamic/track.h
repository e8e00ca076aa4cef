/* A scenario of the Grid-based Path Planning Competition's dynamic track. Its grid starts all open,
 * and patches overwrite parts of it between the queries. */
#ifndef PATHSHM_BENCH_TRACK_H
#define PATHSHM_BENCH_TRACK_H

#include "../common/finder.h"

/* A run of patches, as the cells that it changes, and the queries that follow it. */
typedef struct track_round {
    size_t edits, trips;
} track_round;

typedef struct track {
    int width, height;
    track_round *rounds;
    pathshm_edit *edits;
    trip *trips;
    size_t round_count, edit_count, trip_count;
} track;

/* The patch file that `file` names is looked for beside it. */
track track_read(const char *file);
void track_destroy(track *course);

#endif
