/* A path while it is unpacked: a list of pieces, some of which wait to be split. Part of each
 * variant. */
#ifndef PATHSHM_QUERY_LOOKUP_PIECES_H
#define PATHSHM_QUERY_LOOKUP_PIECES_H

#include "map/bounds.h"
#include "matrix/kernel/decode.h"
#include "query/lookup/unpack.h"
#include "query/lookup/variants.h"
#include "query/route/legs.h"

#define NO_PIECE UINT32_MAX
#define NO_HEADING (JUMP + 1)

typedef struct unpacking {
    unpacker *work;
    const region_tree *tree;
    const map_terrain *terrain;
    bool planar, has_arcs;
    bool has_usual_steps; /* planar, with eight moves and diagonals of the root of 2 */
    metric unit;          /* of no weight unless the map is planar */
    size_t waiting;       /* pieces in work->waiting */
    uint64_t budget;

    /* While a piece is replaced by its parts: where the next goes, and the place where it starts.
     */
    uint32_t last, here;
    bool is_first;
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

ALWAYS_INLINE piece arc_piece(unsigned heading, uint32_t to_place, uint32_t cost) {
    return (piece){NO_REGION, (uint16_t)heading, 0, cost, to_place};
}

/* Whether the direct route would cost just so much if nothing stood in its way, or a detour does.
 */
ALWAYS_INLINE bool looks_direct(const unpacking *job, uint32_t from, uint32_t to, uint32_t cost) {
    const graph *map = job->tree->map;
    if (!job->planar)
        return is_grid(map) &&
               cost == grid_distance(map, place_point(map, from), place_point(map, to));
    uint32_t direct = metric_cost(job->unit, from, to);
    if (may_be_detour(direct, cost))
        return detour_is_plain(job->terrain, planar_point(from), planar_point(to), cost);
    /* The ground is seldom cached, and the costs alone mostly decide. */
    return cost == direct ||
           (direct && cost % direct == 0 && cost == direct * ground_of(job, from));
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

/* Adds the next part of the piece that is being replaced. */
ALWAYS_INLINE bool put(unpacking *job, piece next) {
    unpacker *work = job->work;
    uint32_t at = job->is_first ? job->last : (uint32_t)work->link_count;
    if (at == work->link_capacity)
        return false;
    work->link_count += !job->is_first;
    uint32_t following = work->links[job->last].next;
    work->links[job->last].next = at;
    work->links[at] = (linked_piece){next, job->here, following};
    job->last = at;
    job->here = next.to_place;
    job->is_first = false;
    return true;
}

#endif
