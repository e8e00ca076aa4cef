/* What a climb knows of one end: a level for each region from the end's own upward.
 *
 * A level holds the costs between the end and a region's boundary, through that region's subtree.
 * The boundary nodes that are own in the parent seed the next level, whose costs follow from the
 * seeds' rows. The first level is the end's own region, or the highest open one round it. */
#ifndef PATHSHM_QUERY_LOOKUP_LADDER_H
#define PATHSHM_QUERY_LOOKUP_LADDER_H

#include "map/terminal.h"
#include "matrix/tree.h"

typedef struct level {
    cost_matrix costs;
    uint32_t id;
    bool is_seeded;                 /* whether `kept` has a member */
    uint64_t writes;                /* of the region's seqlock, before `costs` was looked up */
    uint32_t *to_own, *to_boundary; /* the latter once the level is relaxed */
    uint64_t *kept, *steep;         /* sets of own nodes; see valleys.h */
    const uint64_t *masks;          /* of the region below */
    const uint32_t *carried;        /* the costs below to the nodes on both boundaries */
} level;

typedef struct ladder {
    direction way;
    terminals ends;
    terminal only;  /* what `ends` holds, if the end is one node */
    uint32_t place; /* of the first end */
    /* Depths. The levels from `first` up to `top` are in use. Those up to `whole` are relaxed and
     * unpruned, so they serve again for the same end while their matrices stand. */
    uint32_t first, top, whole;
    bool is_reusable;
    uint32_t layer; /* the identity of the one that the levels are from */
    uint32_t *cost_room;
    uint64_t *set_room;
    uint32_t ids[MAX_DEPTH + 1]; /* by depth, as far up as the current climb has looked */
    level levels[MAX_DEPTH + 1]; /* by depth */
} ladder;

/* Each level's own and boundary costs are whole tiles, and a vector is read past the last. */
static inline bool ladder_allocate(ladder *rungs, const region_tree *tree, direction way) {
    size_t costs = round_up(tree->facts.chain_width + 2 * TILE * (MAX_DEPTH + 2), TILE);
    rungs->way = way;
    rungs->is_reusable = false;
    rungs->cost_room = aligned_alloc(VECTOR * sizeof(uint32_t), costs * sizeof(uint32_t));
    rungs->set_room = malloc(2 * (bit_words(costs) + MAX_DEPTH) * sizeof *rungs->set_room);
    return rungs->cost_room && rungs->set_room;
}

static inline void ladder_free(ladder *rungs) {
    free(rungs->cost_room);
    free(rungs->set_room);
}

/* Returns the region where the ladder starts, which is `top` or below it. */
static inline uint32_t stand_on_node(const region_tree *tree, ladder *rungs, pathshm_node node,
                                     uint32_t top) {
    uint32_t index = graph_index(tree->map, node), id = tree->home_region[index];
    __builtin_prefetch(&tree->home_slot[index]);
    __builtin_prefetch(&tree->regions[id]);
    if (form_is_open(region_form(tree, id)))
        while (id != top && form_is_open(region_form(tree, tree->regions[id].parent)))
            id = tree->regions[id].parent;
    rungs->is_reusable =
        rungs->is_reusable && rungs->only.node == node && rungs->levels[rungs->first].id == id;
    rungs->only = (terminal){node, 0};
    rungs->ends = (terminals){&rungs->only, 1};
    rungs->place = graph_place(tree->map, node);
    rungs->first = tree->regions[id].depth;
    return id;
}

/* Where two ladders meet. It holds until the next climb. */
typedef struct meeting {
    uint32_t cost;
    bool exact; /* if not, the cost is a lower bound, and is the answer only if it unpacks */
    const struct query_context *query;
    uint32_t depth;
    /* Where the path leaves that region's own nodes, or NO_SLOT inside an open one. */
    uint32_t slot;
} meeting;

#endif
