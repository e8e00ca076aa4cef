#include "build/keep_nodes.h"

#include "map/mesh/surface.h"

#include <math.h>

typedef struct face_search {
    place_search search; /* first, so that a visit finds the rest */
    const graph *old, *map;
    uint32_t face;
    vec shift; /* from the old mesh's positions to the new one's */
    u32_array *found;
    double best; /* for a link: how far the ends of the one found are from its own */
    bool out_of_memory;
} face_search;

static vec centre_of(const graph *map, uint32_t face) {
    double at[3];
    graph_position(map, face, at);
    return vec_sub(vec_of(at), ((const navmesh *)map->mesh)->origin);
}

static uint32_t polygon_under(const graph *map, vec at) {
    const navmesh *mesh = map->mesh;
    vec reach = {mesh->tolerance, 2 * mesh->reach, mesh->tolerance};
    return surface_nearest(mesh, map->place_index, at, reach, NULL, NULL).face;
}

static void visit_polygon(place_search *search, uint32_t face) {
    face_search *heir = (face_search *)search;
    const navmesh *mesh = heir->map->mesh;
    if (face_is_link(mesh, face))
        return;
    /* Each must be the other's nearest floor, or a new storey would inherit the one below. */
    vec centre = centre_of(heir->map, face), before = vec_sub(centre, heir->shift);
    if (polygon_under(heir->old, before) == heir->face &&
        polygon_under(heir->map, vec_add(surface_drop(heir->old->mesh, heir->face, before),
                                         heir->shift)) == face)
        heir->out_of_memory |= !ARRAY_PUSH(*heir->found, face);
}

static void visit_link(place_search *search, uint32_t face) {
    face_search *heir = (face_search *)search;
    const navmesh *old = heir->old->mesh, *mesh = heir->map->mesh;
    if (!face_is_link(mesh, face))
        return;
    const uint32_t *was = face_corners(old, heir->face).next, *is = face_corners(mesh, face).next;
    unsigned ways = link_at(mesh, face)->flags & PATHSHM_POLYGON_ONE_WAY ? 1 : 2;
    for (unsigned turned = 0; turned < ways; turned++) {
        double apart = 0;
        for (unsigned end = 0; end < 2; end++)
            apart = fmax(apart, vec_distance(vec_add(vertex_at(old, was[end]), heir->shift),
                                             vertex_at(mesh, is[end ^ turned])));
        if (apart < heir->best) {
            heir->best = apart;
            heir->found->count = 0;
            heir->out_of_memory |= !ARRAY_PUSH(*heir->found, face);
        }
    }
}

static bool find_faces(const graph *old, uint32_t face, const graph *map, u32_array *found) {
    const navmesh *before = old->mesh, *mesh = map->mesh;
    bool link = face_is_link(before, face);
    vec centre = centre_of(old, face), shift = vec_sub(before->origin, mesh->origin);
    double radius = 0;
    for (index_range corners = face_corners(before, face); corners.next != corners.end;)
        radius = fmax(radius, vec_distance(centre, vertex_at(before, *corners.next++)));
    radius += link ? mesh->reach : 0;
    face_search heir = {.search = {.reach = {radius, radius + 2 * mesh->reach, radius},
                                   .within = INFINITY,
                                   .visit = link ? visit_link : visit_polygon},
                        .old = old,
                        .map = map,
                        .face = face,
                        .shift = shift,
                        .found = found,
                        .best = mesh->reach};
    vec_store(vec_add(centre, shift), heir.search.at);
    places_search(map->place_index, &heir.search);
    uint32_t under = link || found->count ? NO_FACE : polygon_under(map, vec_add(centre, shift));
    return !heir.out_of_memory && (under == NO_FACE || ARRAY_PUSH(*found, under));
}

static pathshm_node same_cell(const graph *old, pathshm_node node, const graph *map) {
    point cell = grid_cell(old, node);
    int64_t x = (int64_t)cell.x + old->facts.origin_x - map->facts.origin_x;
    int64_t y = (int64_t)cell.y + old->facts.origin_y - map->facts.origin_y;
    return x >= 0 && y >= 0 && x < map->facts.width && y < map->facts.height
               ? (pathshm_node)(y * map->facts.width + x)
               : PATHSHM_NO_NODE;
}

bool find_heirs(const graph *old, pathshm_node node, const graph *map, heirs *found) {
    found->nodes.count = 0;
    found->lack = "is not on the new map";
    if (old->mesh || map->mesh)
        return !old->mesh || !map->mesh || node >= mesh_face_count(old->mesh) ||
               find_faces(old, node, map, &found->nodes);
    pathshm_node heir;
    if (is_grid(old) && is_grid(map))
        heir = same_cell(old, node, map);
    else if (graph_parse_node(map, graph_node_text(old, node).text, &heir, NULL) != PATHSHM_OK)
        heir = PATHSHM_NO_NODE;
    if (heir == PATHSHM_NO_NODE)
        return true;
    found->lack = "is a wall on the new map";
    return !graph_has(map, heir) || ARRAY_PUSH(found->nodes, heir);
}
