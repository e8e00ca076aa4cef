/* What the parts of `cliffs` share: the cache and its trips, the gates, and lists of times. */
#ifndef PATHSHM_BENCH_CLIFFS_SURVEY_H
#define PATHSHM_BENCH_CLIFFS_SURVEY_H

#include "../common/workload.h"

enum {
    MOST_GATES = 16,
    BOX_SIDES = 4
};

/* Microseconds, one for each call. All zero to begin with. */
typedef struct laps {
    double *us;
    size_t count;
} laps;

typedef struct survey {
    workload work;
    site *place;
    pathshm *cache;
    json_t *report;
    bool is_first_release; /* of the library that is loaded */
    double settled_us;
    pathshm_node *path; /* room for any */
    pathshm_edit gates[MOST_GATES];
    size_t gate_count;
} survey;

void laps_add(laps *times, double start_s);

/* Empties `times`. */
summary laps_summary(laps *times);

/* The result has a length of 0 unless a path was found, and then `run->path` holds it. */
pathshm_result find_path(survey *run, pathshm_node from, pathshm_node to,
                         const pathshm_options *options);

/* Blocks, each of a run of open cells from wall to wall that one of the trips crosses. */
void find_gates(survey *run);

/* Blocks round the 5x5 cells about `centre`, as far as they are on the map. Returns their count. */
size_t box_round(const grid *map, pathshm_node centre, pathshm_edit sides[BOX_SIDES]);

/* Makes the edits in the shared map, as blocks or unblocks. */
void edit_as(survey *run, pathshm_edit *edits, size_t count, uint16_t action, bool repair);

pathshm_view *view_of(survey *run, const pathshm_edit *edits, size_t count);

#endif
