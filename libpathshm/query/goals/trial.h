/* A batch that is tried and not made: a private view in which the map is as the batch would leave
 * it, for one choice of profile and views. The batch is gathered just as an editor would, without
 * the lock, so it gets the same errors. */
#ifndef PATHSHM_QUERY_GOALS_TRIAL_H
#define PATHSHM_QUERY_GOALS_TRIAL_H

#include "cache/view.h"
#include "query/context.h"

/* All zero to begin with. It points into itself, so it must not be copied. */
typedef struct trial {
    pathshm_view view; /* to be used in place of the query's own */
    private_arcs arcs;
} trial;

/* Call trial_free() in any case. */
pathshm_status trial_make(trial *made, const query_context *query, const pathshm_batch *given);
void trial_free(trial *made);

#endif
