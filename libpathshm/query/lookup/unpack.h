/* Recovering a path from costs alone.
 *
 * An entry is the direct route, or an arc, or splits into entries that account exactly for its
 * cost. Only live arcs reach the route, each at the cost that the entries call for. So whatever a
 * torn or stale matrix says, unpacking either fails or gives a legal path of the stated cost, and
 * needs no seqlock. */
#ifndef PATHSHM_QUERY_LOOKUP_UNPACK_H
#define PATHSHM_QUERY_LOOKUP_UNPACK_H

#include "matrix/tree.h"
#include "query/context.h"
#include "query/lookup/memo.h"

/* An entry that waits to be split, or else legs. */
typedef struct linked_piece {
    union {
        piece entry;

        struct {
            const leg *legs;
            uint32_t count;
            bool is_from_split;
        };
    };

    union {
        uint32_t from_place; /* of an entry */
        uint32_t position;   /* of legs, in the memo, once the route has them */
    };

    uint32_t next;
} linked_piece;

/* An entry that was split, and the links that it became. */
typedef struct split_note {
    piece entry;
    uint32_t first, following;
} split_note;

enum {
    MOST_SPLIT_NOTES = 512
};

typedef struct unpacker {
    piece *stack; /* the next piece of the path is on top */
    size_t count, capacity;
    /* The path as it is split. There is room for every node, but only pages in use are touched. */
    linked_piece *links;
    leg *legs;
    size_t link_capacity; /* of both */
    uint32_t *waiting;    /* links to split */
    uint32_t *lines[3];   /* each has room for any region's own nodes */
    uint64_t *order;      /* likewise */
    split_note *notes;
    entry_memo memo;
} unpacker;

bool unpacker_allocate(unpacker *work, const region_tree *tree);
void unpacker_free(unpacker *work);

/* Sound matrices never fill the stack. */
static inline bool unpacker_add(unpacker *work, piece next) {
    if (work->count == work->capacity)
        return false;
    work->stack[work->count++] = next;
    return true;
}

/* Room is assured for a few entries on an empty stack. */
static inline void unpacker_push(unpacker *work, const region_tree *tree, uint32_t id,
                                 uint32_t from, uint32_t to, uint32_t cost) {
    if (from != to)
        unpacker_add(work, (piece){id, (uint16_t)from, (uint16_t)to, cost,
                                   region_places(tree, &tree->regions[id])[to]});
}

/* Reverses the pieces from `bottom` upward. */
static inline void unpacker_reverse(unpacker *work, size_t bottom) {
    for (size_t low = bottom, high = work->count; low + 1 < high; low++, high--) {
        piece held = work->stack[low];
        work->stack[low] = work->stack[high - 1];
        work->stack[high - 1] = held;
    }
}

/* Empties the stack on to the end of `path`. False if the live arcs do not bear the entries out. */
bool unpack(unpacker *work, const region_tree *tree, const map_terrain *terrain, route *path);

/* The same on to the query's route, for entries of exact matrices. It goes through the memo, unless
 * the terrain is private or an edit has begun. */
bool unpack_exact(unpacker *work, const query_context *query);

/* Stacks the steps of an entry between own nodes, for when some cost nothing and so give no order
 * to split it by. False if it has only one step, or none fit. */
bool split_past_free_steps(unpacker *work, const region_tree *tree, const map_terrain *terrain,
                           const cost_matrix *costs, piece entry);

#endif
