/* The query that the matrices answer: climb the tree from both ends, and meet.
 *
 * A level holds the costs between one end and a region's boundary, through that region's subtree.
 * The boundary nodes that are own in the parent seed the next level, whose costs follow from the
 * seeds' rows. A shortest path has an own node in the highest region that it touches, which is the
 * ends' common ancestor or above, so the best way there from a seed of the start to one of the goal
 * is the answer. */
#ifndef PATHSHM_QUERY_LOOKUP_CLIMB_H
#define PATHSHM_QUERY_LOOKUP_CLIMB_H

#include "query/lookup/unpack.h"
#include "query/query.h"

typedef struct level {
    const struct level *below; /* NULL in the end's own region */
    const tree_region *region;
    uint32_t id;
    const seed *seeds; /* the own nodes where paths enter the region, and their costs */
    size_t seed_count;
    const uint32_t *costs; /* by boundary position */
    size_t used;           /* of a ladder's storage, up to and with this level */
    uint64_t writes;
} level;

typedef struct ladder {
    level levels[MAX_DEPTH + 1]; /* by depth */
    uint32_t *costs;
    seed *seeds;
} ladder;

typedef struct climber {
    ladder from_start;
    ladder from_goal; /* levels pruned for one query */
    ladder kept;      /* whole levels of the last goal, for the many who chase one target */
    pathshm_node kept_goal;
    uint32_t kept_layer;
    const level *kept_home, *kept_top;
    uint32_t *meeting_costs;
} climber;

bool climber_allocate(climber *work, const region_tree *tree);
void climber_free(climber *work);

typedef enum climb_result {
    CLIMB_MET,
    CLIMB_NO_WAY,
    CLIMB_TORN,  /* a matrix was written meanwhile; trying again may work */
    CLIMB_UNABLE /* a matrix is invalid, or the cost is too large for them */
} climb_result;

typedef struct meeting {
    uint32_t cost;
    bool exact; /* if not, the cost is a lower bound, and is the answer only if it unpacks */
    const level *start_level, *goal_level;
    seed goal_seed; /* where the path leaves the meeting's region for the goal */
} meeting;

/* `from` and `to` differ, and are not walls. */
climb_result climb(query_context *query, pathshm_node from, pathshm_node to, meeting *met);

/* Stacks the entries that make up the path. False if a matrix has changed since the climb. */
bool climb_trace(const region_tree *tree, const meeting *met, unpacker *pieces);

#endif
