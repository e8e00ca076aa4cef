#include "saved/encode.h"

#include "base/bits.h"
#include "base/checksum.h"
#include "map/state.h"

#include <stdlib.h>
#include <string.h>

void encoding_free(encoding *out) {
    for (size_t section = 0; section < SAVED_SECTIONS; section++)
        free(out->sections[section].items);
}

void encode_bytes(encoding *out, saved_section section, const void *data, size_t bytes) {
    size_t count = out->sections[section].count;
    out->out_of_memory |= !ARRAY_RESERVE(out->sections[section], count + bytes);
    if (out->out_of_memory || !bytes)
        return;
    memcpy(out->sections[section].items + count, data, bytes);
    out->sections[section].count += bytes;
}

static void encode_grid(encoding *out, const graph *map) {
    const graph_facts *facts = &map->facts;
    ENCODE(out, SAVED_RULES, saved_rules, facts->moves, (uint16_t)facts->corners,
           (uint16_t)facts->hex,
           facts->moves == 8 ? (double)facts->diagonal_weight / STRAIGHT_WEIGHT : 0);
    if (facts->origin_x || facts->origin_y || facts->tile_width || facts->tile_height)
        ENCODE(out, SAVED_FRAME, saved_frame, facts->origin_x, facts->origin_y, facts->tile_width,
               facts->tile_height);
    for (uint32_t word = 0; word < (facts->node_limit + 31) / 32; word++)
        ENCODE(out, SAVED_CELLS, uint32_t, map->ranks[word].bits);
}

static void encode_node(encoding *out, const built_map *built, pathshm_node node, uint32_t index) {
    const graph *map = built->map;
    ENCODE(out, SAVED_COSTS, uint8_t,
           state_built_cost(atomic_load_explicit(&built->states[index], memory_order_relaxed)));
    if (bit_test(built->doors, index))
        ENCODE(out, SAVED_DOORS, uint32_t, node);
    for (arc_span span = graph_arcs(map, node, FORWARD); span.next != span.end; span.next++) {
        uint64_t weight = map->built_weights[span.next->id];
        ENCODE(out, SAVED_ARCS, saved_arc, node, span.next->node,
               (weight & ~ARC_STARTS_CLOSED) |
                   (weight & ARC_STARTS_CLOSED ? SAVED_STARTS_CLOSED : 0));
    }
    for (unsigned heading = 0; map->built_fences && heading < HEADINGS; heading++)
        if (map->built_fences[node] >> heading & 1)
            ENCODE(out, SAVED_FENCES, saved_fence, node,
                   grid_neighbour(map, grid_point(map, node), heading));
    if (map->names) {
        const char *name = map->names + map->name_offsets[node];
        encode_bytes(out, SAVED_NAMES, name, strlen(name) + 1);
    }
}

static saved_profile profile_record(const pathshm_profile *profile) {
    saved_profile record = {.unit_size = (uint16_t)profile->unit_size,
                            .flags = (uint16_t)profile->flags};
    memcpy(record.name, profile->name, strnlen(profile->name, sizeof record.name - 1));
    memcpy(record.costs, profile->costs, sizeof record.costs);
    return record;
}

void encode_map(encoding *out, const built_map *built) {
    const graph *map = built->map;
    const graph_facts *facts = &map->facts;
    ENCODE(out, SAVED_MAP, saved_map, facts->width, facts->height, facts->node_limit,
           facts->first_id,
           (is_directed(map) ? SAVED_DIRECTED : 0) |
               (facts->flags & GRAPH_HEIGHTS ? SAVED_HEIGHTS : 0),
           weight_unit(map));
    if (is_grid(map))
        encode_grid(out, map);
    for (uint32_t node = 0, index = 0; node < facts->node_limit; node++)
        if (graph_has(map, node))
            encode_node(out, built, node, index++);
    if (map->positions)
        encode_bytes(out, SAVED_POSITIONS, map->positions, 3 * sizeof(double) * facts->node_limit);
    encode_bytes(out, SAVED_MESH, map->mesh, facts->mesh_bytes);
    for (size_t i = 0; i < built->profile_count; i++) {
        saved_profile record = profile_record(&built->profiles[i]);
        encode_bytes(out, SAVED_PROFILES, &record, sizeof record);
    }
}

/* By view, the shared map first; then a view's existence before its nodes. */
static int compare_changes(const void *left, const void *right) {
    const pathshm_change *a = left, *b = right;
    int views = strcmp(a->named_view, b->named_view);
    return views                ? views
           : a->kind != b->kind ? compare_u32(&b->kind, &a->kind)
           : a->node != b->node ? compare_u32(&a->node, &b->node)
                                : compare_u32(&a->to, &b->to);
}

void encode_edits(encoding *out, pathshm_change *changes, size_t count) {
    qsort(changes, count, sizeof *changes, compare_changes);
    for (const pathshm_change *next = changes; next < changes + count; next++) {
        if (next->kind == PATHSHM_CHANGE_VIEW) {
            saved_view view = {""};
            memcpy(view.name, next->named_view, strnlen(next->named_view, sizeof view.name - 1));
            encode_bytes(out, SAVED_VIEWS, &view, sizeof view);
        }
        ENCODE(out, SAVED_EDITS, saved_edit, (uint8_t)next->kind, next->cost, next->blocked,
               next->sets_block, next->fences, 0, next->covers, next->node, next->to, next->weight);
    }
}

bool hash_map(const built_map *built, uint64_t *hash) {
    encoding out = {0};
    encode_map(&out, built);
    *hash = 0;
    for (size_t section = 0; section < SAVED_SECTIONS; section++) {
        size_t bytes = out.sections[section].count;
        size_t piece = section == SAVED_PROFILES ? sizeof(saved_profile) : bytes;
        uint32_t tag;
        memcpy(&tag, SAVED_TYPES[section].tag, sizeof tag);
        for (size_t at = 0; at < bytes; at += piece)
            *hash += checksum(tag, out.sections[section].items + at, piece);
    }
    encoding_free(&out);
    return !out.out_of_memory;
}
