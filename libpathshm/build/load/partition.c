#include "build/load/partition.h"

#include "base/bits.h"
#include "base/status.h"
#include "build/partition/dissection.h"

#include <stdlib.h>

/* Each node that a region can hold must be listed once. */
static bool nodes_are_sound(const graph *map, const u32_array *own_nodes, uint64_t *seen) {
    for (size_t i = 0; i < own_nodes->count; i++) {
        pathshm_node node = own_nodes->items[i];
        if (node < map->facts.first_vertex || node >= map->facts.node_limit ||
            !graph_has(map, node) || !bit_claim(seen, node))
            return false;
    }
    return own_nodes->count == vertex_count(map);
}

/* Gives each piece its parts and its depth, and in `end` the count of its own nodes. */
static bool link_pieces(const saved_contents *contents, dissected_piece *pieces) {
    uint64_t next = 1, own = 0, count = contents->regions.count;
    for (uint32_t id = 0; id < count; id++) {
        saved_region region = contents->regions.items[id];
        if (id >= next || region.children > MAX_CHILDREN || next + region.children > count ||
            region.own > MAX_OWN || (id && !region.own && !region.children) ||
            pieces[id].depth > MAX_DEPTH)
            return false;
        pieces[id].halves = region.children ? (uint32_t)next : 0;
        pieces[id].parts = region.children;
        pieces[id].end = region.own;
        for (uint32_t part = 0; part < region.children; part++)
            pieces[next++].depth = pieces[id].depth + 1;
        own += region.own;
    }
    return count && own == contents->own_nodes.count;
}

/* Sizes go up the tree, and then places come down it. */
static void lay_out_pieces(const saved_contents *contents, const dissection *cuts) {
    dissected_piece *pieces = cuts->pieces;
    for (uint32_t id = cuts->piece_count; id--;)
        for (uint32_t part = 0; part < pieces[id].parts; part++)
            pieces[id].end += pieces[pieces[id].halves + part].end;
    const pathshm_node *own = contents->own_nodes.items;
    for (dissected_piece *piece = pieces; piece < pieces + cuts->piece_count; piece++) {
        piece->own_begin = piece->begin;
        for (uint32_t part = piece->halves; part < piece->halves + piece->parts; part++) {
            pieces[part].begin = piece->own_begin;
            piece->own_begin = pieces[part].end += piece->own_begin;
        }
        for (uint32_t at = piece->own_begin; at < piece->end; at++)
            cuts->order[at] = *own++;
    }
}

static pathshm_status shape(blueprint *plan, const saved_file *file, const saved_contents *contents,
                            const dissection *cuts, uint64_t *seen) {
    if (!cuts->order || !cuts->pieces || !seen)
        return FAIL_MEMORY(file->error);
    if (!nodes_are_sound(&plan->map, &contents->own_nodes, seen))
        return DAMAGED(file, "its regions do not agree on their nodes");
    if (contents->regions.count > 2 * (uint64_t)plan->map.facts.node_count ||
        !link_pieces(contents, cuts->pieces))
        return DAMAGED(file, "its regions do not form a tree");
    lay_out_pieces(contents, cuts);
    pathshm_status status = blueprint_regions(plan, cuts);
    return status == PATHSHM_DAMAGED ? DAMAGED(file, "its regions do not separate the map")
                                     : status;
}

pathshm_status blueprint_saved_regions(blueprint *plan, const saved_file *file,
                                       const saved_contents *contents) {
    dissection cuts = {.order = calloc(contents->own_nodes.count + 1, sizeof *cuts.order),
                       .pieces = calloc(contents->regions.count + 1, sizeof *cuts.pieces),
                       .piece_count = (uint32_t)contents->regions.count,
                       .settled = true};
    uint64_t *seen = calloc(bit_words(plan->map.facts.node_limit), sizeof *seen);
    pathshm_status status = shape(plan, file, contents, &cuts, seen);
    free(seen);
    free(cuts.order);
    free(cuts.pieces);
    return status;
}
