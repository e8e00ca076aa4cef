#include "query/lookup/unpack.h"

#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

/* A step of a region that costs nothing, in a breadth-first tree of them. */
typedef struct free_hop {
    piece step;
    uint32_t slot, previous;
} free_hop;

/* An entry being split. Steps are taken from its near end, which is its start if `way` is FORWARD.
 */
typedef struct splitting {
    unpacker *work;
    const region_tree *tree;
    const map_terrain *terrain;
    uint32_t id;
    const tree_region *region;
    direction way;
    uint32_t far, cost;
    const uint32_t
        *rest; /* times `stride`, for each own node: the cost between it and the far end */
    size_t stride;
    size_t free_count; /* 0 unless steps of cost 0 are being followed */
    size_t free_current;
} splitting;

typedef struct hop {
    piece step;
    uint32_t slot; /* where it leads */
} hop;

bool unpacker_allocate(unpacker *work, const region_tree *tree) {
    size_t width = tree->facts.chain_width;
    bool zero_arcs = has_arcs(tree->map);
    *work = (unpacker){.capacity = width + 4 * (size_t)(MAX_DEPTH + 1)};
    work->stack = malloc(work->capacity * sizeof *work->stack);
    work->line = malloc((width + VECTOR) * sizeof *work->line);
    if (zero_arcs) {
        work->free_hops = malloc((width + 1) * sizeof *work->free_hops);
        work->free_seen = malloc(bit_words(width + 1) * sizeof *work->free_seen);
    }
    return work->stack && work->line && (!zero_arcs || (work->free_hops && work->free_seen));
}

void unpacker_free(unpacker *work) {
    free(work->stack);
    free(work->line);
    free(work->free_hops);
    free(work->free_seen);
    *work = (unpacker){0};
}

static inline uint32_t place_at_end(const splitting *job, uint32_t near, uint32_t other) {
    return region_places(job->tree, job->region)[job->way == FORWARD ? other : near];
}

static inline hop child_hop(const splitting *job, uint32_t c, uint32_t near, uint32_t other,
                            uint32_t cost) {
    uint32_t id = job->region->first_child + c, own = job->tree->regions[id].own;
    const uint16_t *positions = positions_in_child(job->tree, job->region, c);
    uint16_t a = (uint16_t)(own + positions[near]), b = (uint16_t)(own + positions[other]);
    bool forward = job->way == FORWARD;
    return (hop){{id, forward ? a : b, forward ? b : a, cost, place_at_end(job, near, other)},
                 other};
}

static hop arc_hop(const splitting *job, const arc_walk *walk, uint32_t near, uint32_t other) {
    unsigned heading = walk->heading;
    if (job->way == BACKWARD && heading != JUMP)
        heading ^= HEADINGS / 2;
    return (hop){
        {NO_REGION, (uint16_t)heading, 0, (uint32_t)walk->cost, place_at_end(job, near, other)},
        other};
}

static void note_free_hop(splitting *job, hop free) {
    if (job->free_count && bit_claim(job->work->free_seen, free.slot))
        job->work->free_hops[job->free_count++] =
            (free_hop){free.step, free.slot, (uint32_t)job->free_current};
}

static inline bool hop_to_far_end(const splitting *job, uint32_t near, hop *found) {
    for (uint32_t c = 0; c < job->region->children; c++) {
        const uint16_t *positions = positions_in_child(job->tree, job->region, c);
        const tree_region *child = &job->tree->regions[job->region->first_child + c];
        if (positions[near] != NO_SLOT && positions[job->far] != NO_SLOT &&
            block_entry(job->tree, child, positions[near], positions[job->far], job->way) ==
                job->cost) {
            *found = child_hop(job, c, near, job->far, job->cost);
            return true;
        }
    }
    return false;
}

/* Takes the costliest that fits, since it leaves least to do. */
static inline bool hop_through_child(splitting *job, uint32_t near, hop *found) {
    for (uint32_t c = 0; c < job->region->children; c++) {
        uint32_t position = positions_in_child(job->tree, job->region, c)[near];
        if (position == NO_SLOT)
            continue;
        const tree_region *child = &job->tree->regions[job->region->first_child + c];
        const uint16_t *slots = slots_in_parent(job->tree, child);
        const uint32_t *line =
            block_line(job->tree, child, position, job->way, child->gates, job->work->line);
        const uint32_t *rest = job->rest, cost = job->cost;
        uint64_t costliest = 0;
        for (size_t j = 0, gates = child->gates, stride = job->stride; j < gates; j++) {
            uint32_t step = entry_load(line + j);
            uint64_t fits = step + entry_load(rest + slots[j] * stride) == cost;
            costliest = MAX(costliest, -fits & ((uint64_t)step << 32 | j));
        }
        if (costliest >> 32 && costliest >> 32 <= cost) {
            *found =
                child_hop(job, c, near, slots[(uint32_t)costliest], (uint32_t)(costliest >> 32));
            return true;
        }
        for (size_t j = 0; job->free_count && j < child->gates; j++)
            if (entry_load(line + j) == 0 && entry_load(rest + slots[j] * job->stride) == cost)
                note_free_hop(job, child_hop(job, c, near, slots[j], 0));
    }
    return false;
}

static bool hop_over_arc(splitting *job, uint32_t near, hop *found) {
    pathshm_node far = region_node(job->tree, job->region, job->far);
    arc_walk walk;
    arcs_begin(&walk, job->terrain, region_node(job->tree, job->region, near), job->way);
    while (arcs_next(&walk)) {
        bool arrives = walk.node == far;
        uint32_t slot = arrives ? job->far : own_slot(job->tree, job->id, walk.node);
        if (slot == NO_SLOT ||
            walk.cost + (arrives ? 0 : entry_load(job->rest + slot * job->stride)) != job->cost)
            continue;
        *found = arc_hop(job, &walk, near, slot);
        if (walk.cost || arrives)
            return true;
        note_free_hop(job, *found);
    }
    return false;
}

/* A step that fits, and that arrives or has a cost, so that splitting ends. */
static inline bool find_hop(splitting *job, uint32_t near, hop *found) {
    return hop_to_far_end(job, near, found) || hop_through_child(job, near, found) ||
           hop_over_arc(job, near, found);
}

/* Follows steps of cost 0, breadth first, to a node where find_hop() succeeds. Its place in the
 * tree of free hops is then job->free_current. */
static bool find_hop_past_free_steps(splitting *job, uint32_t near, hop *found) {
    unpacker *work = job->work;
    if (!work->free_hops)
        return false;
    memset(work->free_seen, 0, bit_words(region_width(job->region)) * sizeof *work->free_seen);
    bit_set(work->free_seen, near);
    work->free_hops[0].slot = near;
    for (job->free_count = 1; job->free_current < job->free_count; job->free_current++)
        if (find_hop(job, work->free_hops[job->free_current].slot, found))
            return true;
    return false;
}

static inline bool push(unpacker *work, piece next) {
    if (work->count == work->capacity)
        return false;
    work->stack[work->count++] = next;
    return true;
}

void unpacker_reverse(unpacker *work, size_t bottom) {
    for (size_t low = bottom, high = work->count; low + 1 < high; low++, high--) {
        piece held = work->stack[low];
        work->stack[low] = work->stack[high - 1];
        work->stack[high - 1] = held;
    }
}

/* Replaces the entry by its pieces. The own end is the far one, so that the rest is a row. */
static bool split(unpacker *work, const region_tree *tree, const map_terrain *terrain,
                  piece entry) {
    const tree_region *region = &tree->regions[entry.region];
    bool forward = entry.from >= region->own;
    uint32_t near = forward ? entry.from : entry.to, far = forward ? entry.to : entry.from;
    splitting job = {
        work,         tree,       terrain,
        entry.region, region,     forward ? FORWARD : BACKWARD,
        far,          entry.cost, .stride = far < region->own ? 1 : region_width(region)};
    job.rest = far < region->own
                   ? own_rows(tree, region, reversed(job.way)) + (size_t)far * region_width(region)
                   : own_rows(tree, region, FORWARD) + far;
    hop found;
    if (!find_hop(&job, near, &found) && !find_hop_past_free_steps(&job, near, &found))
        return false;
    size_t bottom = work->count;
    piece rest = entry;
    rest.cost -= found.step.cost;
    *(forward ? &rest.from : &rest.to) = (uint16_t)found.slot;
    rest.to_place = region_places(tree, region)[rest.to];
    if ((found.slot != far && !push(work, rest)) || !push(work, found.step))
        return false;
    for (size_t at = job.free_current; at; at = work->free_hops[at].previous)
        if (!push(work, work->free_hops[at].step))
            return false;
    if (!forward)
        unpacker_reverse(work, bottom);
    return true;
}

bool unpack(unpacker *work, const region_tree *tree, const map_terrain *terrain, route *path) {
    const graph *map = tree->map;
    /* Each split leads to an arc within the tree's depth, so sound matrices stay well under this.
     */
    uint64_t budget = 16 * (uint64_t)map->facts.node_count + 1024;
    for (; work->count && budget; budget--) {
        piece next = work->stack[--work->count];
        point to = place_point(map, next.to_place);
        if (next.region == NO_REGION
                ? route_add_arc(path, terrain, to, next.from, next.cost)
                : (is_grid(map) && route_add_line(path, terrain, to, next.cost)) ||
                      split(work, tree, terrain, next))
            continue;
        work->count = 0;
        return false;
    }
    work->count = 0;
    return budget != 0;
}
