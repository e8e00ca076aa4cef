/* The calls on a mesh that no edit bears on: finding faces by place, and reading them back. */
#include "base/status.h"
#include "query/mesh/trip.h"
#include "query/workspace.h"

#include <math.h>
#include <stdlib.h>

static pathshm_status enter_mesh(pathshm *cache, bool complete) {
    TRY(handle_enter(cache, complete));
    return check_is_mesh(&cache->shared->map, &cache->error);
}

typedef struct selection {
    place_search search;
    const navmesh *mesh;
    unsigned what;
    u32_array *found;
    bool out_of_memory;
} selection;

static bool covers(const selection *job, vec at) {
    const double *reach = job->search.reach;
    vec centre = vec_of(job->search.at);
    return job->what == PATHSHM_SELECT_CIRCLE
               ? level_distance(at, centre) <= reach[0]
               : fabs(at.x - centre.x) <= reach[0] && fabs(at.z - centre.z) <= reach[2];
}

/* Two convex shapes meet unless an edge of one has the other wholly outside. The index has tried
 * the box's edges. */
static bool meets_from_above(const selection *job, uint32_t polygon) {
    vec centre = vec_of(job->search.at);
    if (job->what == PATHSHM_SELECT_CIRCLE)
        return covers(job, surface_clamp(job->mesh, polygon, centre));
    index_range corners = face_corners(job->mesh, polygon);
    for (vec from = vertex_at(job->mesh, corners.end[-1]); corners.next != corners.end;) {
        vec to = vertex_at(job->mesh, *corners.next++), along = vec_sub(to, from);
        double spread = fabs(along.x) * job->search.reach[2] + fabs(along.z) * job->search.reach[0];
        if (level_cross(along, vec_sub(centre, from)) + spread < 0)
            return false;
        from = to;
    }
    return true;
}

/* A ramp's box may reach a floor far below the part of it that is in question. So this takes the
 * heights of the polygon's vertices within the shape, and of its spots nearest the shape's. */
static bool meets_in_height(const selection *job, uint32_t polygon) {
    const double *reach = job->search.reach;
    vec centre = vec_of(job->search.at);
    double low = INFINITY, high = -INFINITY;
    uint32_t vertices = surface_vertex_count(job->mesh, polygon);
    for (uint32_t i = 0; i < vertices + 9; i++) {
        vec at;
        if (i < vertices) {
            at = surface_vertex(job->mesh, polygon, i);
            if (!covers(job, at))
                continue;
        } else {
            int across = (int)(i - vertices) % 3 - 1, down = (int)(i - vertices) / 3 - 1;
            double inset = job->what == PATHSHM_SELECT_CIRCLE && across && down ? M_SQRT1_2 : 1;
            at = vec_add(centre, (vec){across * inset * reach[0], 0, down * inset * reach[2]});
            at = surface_drop(job->mesh, polygon, surface_clamp(job->mesh, polygon, at));
        }
        low = MIN(low, at.y);
        high = MAX(high, at.y);
    }
    return low <= centre.y + reach[1] && high >= centre.y - reach[1];
}

static void select_if_touched(place_search *search, uint32_t face) {
    selection *job = (selection *)search;
    if (!face_is_link(job->mesh, face) && meets_from_above(job, face) && meets_in_height(job, face))
        job->out_of_memory |= !ARRAY_PUSH(*job->found, face);
}

static void select_if_nearer_link(place_search *search, uint32_t face) {
    selection *job = (selection *)search;
    vec centre = vec_of(search->at);
    index_range ends = face_corners(job->mesh, face);
    while (face_is_link(job->mesh, face) && ends.next != ends.end) {
        vec at = vertex_at(job->mesh, *ends.next++);
        double distance = vec_distance(at, centre);
        if (!covers(job, at) || fabs(at.y - centre.y) > search->reach[1] ||
            distance > search->within ||
            (distance == search->within && face > job->found->items[0]))
            continue;
        search->within = distance;
        job->found->items[0] = face;
        job->found->count = 1;
    }
}

static pathshm_status select_faces(pathshm *cache, unsigned what, vec at, const double extent[3]) {
    const graph *map = &cache->shared->map;
    const navmesh *mesh = map->mesh;
    u32_array *found = &cache->work->mesh->nodes;
    bool is_shape = what == PATHSHM_SELECT_BOX || what == PATHSHM_SELECT_CIRCLE;
    vec reach = is_shape ? vec_of(extent) : reach_or_default(mesh, extent);
    if (what == PATHSHM_SELECT_UNDER) {
        found->items[0] = surface_nearest(mesh, map->place_index, at, reach, NULL, NULL).face;
        found->count = found->items[0] != NO_FACE;
        return PATHSHM_OK;
    }
    reach.z = what == PATHSHM_SELECT_CIRCLE ? reach.x : reach.z;
    selection job = {{{at.x, at.y, at.z},
                      {MIN(reach.x, 1e30), reach.y + mesh->tolerance, MIN(reach.z, 1e30)},
                      INFINITY,
                      is_shape ? select_if_touched : select_if_nearer_link},
                     mesh,
                     what,
                     found,
                     false};
    found->count = 0;
    places_search(map->place_index, &job.search);
    qsort(found->items, found->count, sizeof *found->items, compare_u32);
    return job.out_of_memory ? FAIL_MEMORY(&cache->error) : PATHSHM_OK;
}

pathshm_status pathshm_mesh_select(pathshm *cache, unsigned what, const double at[3],
                                   const double extent[3], pathshm_node *nodes, size_t capacity,
                                   size_t *count) {
    bool needs_extent = what == PATHSHM_SELECT_BOX || what == PATHSHM_SELECT_CIRCLE;
    TRY(enter_mesh(cache, at && count && (nodes || !capacity) && (extent || !needs_extent)));
    *count = 0;
    if (what < PATHSHM_SELECT_UNDER || what > PATHSHM_SELECT_LINK)
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT, "%u is no PATHSHM_SELECT_ value", what);
    TRY(check_triple(at, false, &cache->error));
    if (extent)
        TRY(check_triple(extent, true, &cache->error));
    const navmesh *mesh = cache->shared->map.mesh;
    TRY(select_faces(cache, what, vec_sub(vec_of(at), mesh->origin), extent));
    const u32_array *found = &cache->work->mesh->nodes;
    for (size_t i = 0; i < MIN(found->count, capacity); i++)
        nodes[i] = found->items[i];
    *count = found->count;
    return found->count > capacity ? PATHSHM_SHORT_BUFFER : PATHSHM_OK;
}

pathshm_status pathshm_mesh_get_info(pathshm *cache, pathshm_mesh_info *info) {
    TRY(enter_mesh(cache, info != NULL));
    const navmesh *mesh = cache->shared->map.mesh;
    *info = (pathshm_mesh_info){.polygons = mesh->polygons, .links = mesh->counts[MESH_LINKS]};
    for (uint32_t face = mesh->polygons; face < mesh_face_count(mesh); face++)
        info->loose_links += (link_at(mesh, face)->flags & PATHSHM_POLYGON_LOOSE) != 0;
    info->portals = mesh->counts[MESH_SIDES] / 2 - 2 * (info->links - info->loose_links);
    vec_store(vec_add(mesh->low, mesh->origin), info->low);
    vec_store(vec_add(mesh->high, mesh->origin), info->high);
    vec_store(reach_or_default(mesh, NULL), info->reach);
    return PATHSHM_OK;
}

pathshm_status pathshm_mesh_get_polygon(pathshm *cache, pathshm_node node,
                                        pathshm_polygon *polygon) {
    TRY(enter_mesh(cache, polygon != NULL));
    TRY(graph_check_node(&cache->shared->map, node, &cache->error));
    const navmesh *mesh = cache->shared->map.mesh;
    *polygon = (pathshm_polygon){.area = face_area(mesh, node)};
    if (face_is_link(mesh, node)) {
        polygon->flags = PATHSHM_POLYGON_LINK | link_at(mesh, node)->flags;
        polygon->user_id = link_at(mesh, node)->user_id;
    }
    for (index_range corners = face_corners(mesh, node); corners.next != corners.end;
         corners.next++)
        vec_store(vec_add(vertex_at(mesh, *corners.next), mesh->origin),
                  polygon->vertices[polygon->vertex_count++]);
    return PATHSHM_OK;
}
