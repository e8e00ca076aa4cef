/* A path while it is unpacked: a list of pieces, some of which wait to be split. Part of each
 * variant. */
#ifndef PATHSHM_QUERY_LOOKUP_PIECES_H
#define PATHSHM_QUERY_LOOKUP_PIECES_H

#include "map/bounds.h"
#include "matrix/kernel/decode.h"
#include "query/lookup/unpack.h"
#include "query/lookup/variants.h"

#define NO_PIECE UINT32_MAX
#define NO_HEADING (JUMP + 1)

typedef struct unpacking {
    unpacker *work;
    entry_memo *memo; /* may be NULL */
    const region_tree *tree;
    const map_terrain *terrain;
    bool planar, has_arcs;
    bool has_usual_steps; /* planar, with eight moves and diagonals of the root of 2 */
    metric unit;          /* of no weight unless the map is planar */
    uint32_t link_count, waiting, note_count; /* in the unpacker's arrays */
    leg *new_legs;                            /* where the next go */
    uint64_t budget;
    uint64_t cost; /* of all the legs */

    /* While a piece is replaced by its parts: the last of them, and its end and heading. */
    uint32_t last, here;
    unsigned heading;
    bool is_first, is_splitting;
    bool may_extend; /* the last part's legs are the newest */
} unpacking;

ALWAYS_INLINE point planar_point(uint32_t place) {
    return (point){(uint16_t)place, (int32_t)(place >> 16)};
}

ALWAYS_INLINE point point_at(const unpacking *job, uint32_t place) {
    return job->planar ? planar_point(place) : place_point(job->tree->map, place);
}

ALWAYS_INLINE uint32_t ground_of(const unpacking *job, uint32_t place) {
    return ground_at(job->terrain, grid_node(job->tree->map, planar_point(place)));
}

ALWAYS_INLINE bool are_beside(uint32_t one, uint32_t other) {
    uint32_t apart = other - one + 0x10001;
    return !(apart & 0xfffcfffc) & ((apart & apart >> 1 & 0x10001) == 0) & (one != other);
}

/* The heading of the live step between two places that are beside each other, if it has that cost.
 */
ALWAYS_INLINE unsigned step_at_cost(const unpacking *job, uint32_t from, uint32_t to,
                                    uint32_t cost) {
    const graph *map = job->tree->map;
    const point tail = planar_point(from), head = planar_point(to);
    const int32_t dx = head.x - tail.x, dy = head.y - tail.y;
    const pathshm_node node = grid_node(map, tail);
    uint32_t one = ground_at(job->terrain, node), other = ground_of(job, to);
    if (map->rules.weights[dx & dy & 1] * (one + other) != cost)
        return NO_HEADING;
    unsigned heading = 0x123004765u >> 4 * (3 * dy + dx + 4) & 7; /* a digit for each offset */
    /* A straight step has no corners but its own two cells, so their rule serves it too. */
    bool clear =
        one && other && (map->rules.headings & ~fences_at(job->terrain, node)) >> heading & 1 &&
        (!map->rules.open_sides ||
         corners_are_open(job->terrain, node, (uint32_t)dx, (uint32_t)dy * map->facts.width));
    return clear ? heading : NO_HEADING;
}

static unsigned any_arc_at_cost(const unpacking *job, uint32_t from, uint32_t to, uint32_t cost) {
    const graph *map = job->tree->map;
    pathshm_node head = place_node(map, to);
    if (map->mesh)
        return mesh_arc_cost(job->terrain, place_node(map, from), head) == cost ? JUMP : NO_HEADING;
    arc_walk walk;
    for (arcs_begin(&walk, job->terrain, place_node(map, from), FORWARD); arcs_next(&walk);)
        if (walk.node == head && walk.cost == cost)
            return walk.heading;
    return NO_HEADING;
}

ALWAYS_INLINE unsigned arc_at_cost(const unpacking *job, uint32_t from, uint32_t to,
                                   uint32_t cost) {
    unsigned heading =
        job->planar && are_beside(from, to) ? step_at_cost(job, from, to, cost) : NO_HEADING;
    return heading == NO_HEADING && (job->has_arcs || !job->planar)
               ? any_arc_at_cost(job, from, to, cost)
               : heading;
}

/* Starts fetching what a split needs first: the shapes, and the children's records. */
ALWAYS_INLINE void wait_for_split(unpacking *job, uint32_t at) {
    const region_tree *tree = job->tree;
    const tree_region *region = &tree->regions[job->work->links[at].entry.region];
    job->work->waiting[job->waiting++] = at;
    if (!region->children) {
        fetch_span(region_places(tree, region), region_width(region) * sizeof(uint32_t));
        return;
    }
    size_t mask_bytes = ((size_t)region->children * region->mask_stride + 1) * sizeof(uint64_t);
    fetch_span((const char *)region_places(tree, region) - mask_bytes, mask_bytes + 1);
    __builtin_prefetch(&tree->regions[region->first_child]);
    __builtin_prefetch(&tree->regions[region->first_child + region->children - 1]);
    __builtin_prefetch(&tree->store.refs[region->first_child]);
}

/* Links in the next part of the piece that is being replaced. NULL if there is no room. */
ALWAYS_INLINE linked_piece *put_link(unpacking *job) {
    linked_piece *links = job->work->links;
    uint32_t at = job->is_first ? job->last : job->link_count;
    if (at == job->work->link_capacity)
        return NULL;
    job->link_count += !job->is_first;
    uint32_t following = links[job->last].next;
    links[job->last].next = at;
    links[at].next = following;
    job->last = at;
    job->is_first = job->may_extend = false;
    return &links[at];
}

/* What follows must not depend on whether the memo had an entry. */
ALWAYS_INLINE void forget_heading(unpacking *job) {
    job->heading = NO_HEADING;
}

/* These three add the next part. */

ALWAYS_INLINE bool put_waiting(unpacking *job, piece entry) {
    linked_piece *link = put_link(job);
    if (!link)
        return false;
    link->entry = entry;
    link->from_place = job->here;
    job->here = entry.to_place;
    forget_heading(job);
    wait_for_split(job, job->last);
    return true;
}

ALWAYS_INLINE bool put_legs(unpacking *job, piece part, const leg *legs, uint32_t count) {
    linked_piece *link = put_link(job);
    if (!link)
        return false;
    link->legs = legs;
    link->count = count;
    link->is_from_split = job->is_splitting;
    job->here = part.to_place;
    job->cost += part.cost;
    return true;
}

/* They have been written at job->new_legs. */
ALWAYS_INLINE bool put_new_legs(unpacking *job, piece part, size_t count) {
    const leg *legs = job->new_legs;
    if (legs + count > job->work->legs + job->work->link_capacity)
        return false;
    job->new_legs += count;
    job->heading = legs[count - 1].heading;
    if (!job->may_extend)
        return job->may_extend = put_legs(job, part, legs, (uint32_t)count);
    job->work->links[job->last].count += (uint32_t)count;
    job->here = part.to_place;
    job->cost += part.cost;
    return true;
}

static bool put_arc(unpacking *job, piece arc) {
    *job->new_legs = arc_leg(job->terrain, point_at(job, arc.to_place), arc.from, arc.cost);
    return put_new_legs(job, arc, 1);
}

#endif
