/* Recovering a path from costs alone.
 *
 * An entry is the direct route, or splits into a step of its region that accounts exactly for part
 * of its cost, and the rest. Only live arcs reach the route, each at the cost that the entries call
 * for. So whatever a torn or stale matrix says, unpacking either fails or gives a legal path of the
 * stated cost, and needs no seqlock. */
#ifndef PATHSHM_QUERY_LOOKUP_UNPACK_H
#define PATHSHM_QUERY_LOOKUP_UNPACK_H

#include "matrix/tree.h"
#include "query/route/route.h"

/* An entry of `region`, or with NO_REGION one arc. */
typedef struct piece {
    uint32_t region;
    uint16_t from, to; /* slots; for an arc, `from` is its heading */
    uint32_t cost;
    uint32_t to_place;
} piece;

typedef struct unpacker {
    piece *stack; /* the next piece of the path is on top */
    size_t count, capacity;
    uint32_t *line;
    struct free_hop *free_hops; /* only with arcs of cost 0 */
    uint64_t *free_seen;
} unpacker;

bool unpacker_allocate(unpacker *work, const region_tree *tree);
void unpacker_free(unpacker *work);

/* Room is assured for the entries of one climb. */
static inline void unpacker_push(unpacker *work, const region_tree *tree, uint32_t id,
                                 uint32_t from, uint32_t to, uint32_t cost) {
    if (from != to)
        work->stack[work->count++] = (piece){id, (uint16_t)from, (uint16_t)to, cost,
                                             region_places(tree, &tree->regions[id])[to]};
}

/* Reverses the pieces from `bottom` upward. */
void unpacker_reverse(unpacker *work, size_t bottom);

/* Empties the stack on to the end of `path`. False if the live arcs do not bear the entries out. */
bool unpack(unpacker *work, const region_tree *tree, const map_terrain *terrain, route *path);

#endif
