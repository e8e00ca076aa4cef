/* A grid's cells that are not walls, ascending, in time that follows their number and not the
 * grid's size.
 *
 *     for (node_walk walk = {.map = map}; next_node(&walk);) use(walk.node); */
#ifndef PATHSHM_QUERY_LOCAL_NODE_WALK_H
#define PATHSHM_QUERY_LOCAL_NODE_WALK_H

#include "map/graph.h"

typedef struct node_walk {
    const graph *map;
    pathshm_node node;
    uint32_t passed;
    uint32_t word, bits_left; /* of the grid's ranks */
} node_walk;

/* The last word, from `low` on, that has no more than `index` nodes before it. */
static inline uint32_t rank_word_holding(const graph *map, uint32_t low, uint32_t index) {
    for (uint32_t high = (map->facts.node_limit - 1) / 32; low < high;) {
        uint32_t middle = high - (high - low) / 2;
        if (map->ranks[middle].before <= index)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static inline bool next_node(node_walk *walk) {
    const graph *map = walk->map;
    if (walk->passed == map->facts.node_count)
        return false;
    if (!walk->bits_left) {
        walk->word = rank_word_holding(map, walk->word, walk->passed);
        walk->bits_left = map->ranks[walk->word].bits;
    }
    walk->node = 32 * walk->word + (uint32_t)__builtin_ctz(walk->bits_left);
    walk->bits_left &= walk->bits_left - 1;
    walk->passed++;
    return true;
}

#endif
