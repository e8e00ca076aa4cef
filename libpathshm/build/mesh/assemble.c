/* From a soup to a map that holds a mesh. */
#include "base/status.h"
#include "build/map.h"
#include "build/mesh/index.h"
#include "build/mesh/parts.h"
#include "map/mesh/surface.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_UPRIGHT 0.25 /* of the level area; more is walls, and not stairs */

#define PART(array) \
    { (array).items, (array).count }

/* The parts so far in one block, for free(). NULL if memory ran out. */
static navmesh *pack(const mesh_parts *parts, size_t *bytes) {
    const struct {
        const void *items;
        size_t count;
    } arrays[MESH_PARTS] = {
        [MESH_FACES] = PART(parts->faces),
        [MESH_AREAS] = PART(parts->areas),
        [MESH_LINKS] = PART(parts->links),
        [MESH_CORNERS] = PART(parts->corners),
        [MESH_VERTICES] = PART(parts->vertices),
        [MESH_SIDES] = PART(parts->sides),
        [MESH_PORTALS] = PART(parts->portals),
        [MESH_POINTS] = PART(parts->points),
        [MESH_DETAIL_VERTICES] = PART(parts->detail_vertices),
        [MESH_DETAIL_TRIANGLES] = PART(parts->detail_triangles),
    };

    navmesh header = parts->header;
    for (mesh_part part = 0; part < MESH_PARTS; part++)
        header.counts[part] = (uint32_t)arrays[part].count;
    *bytes = mesh_lay_out(&header);
    navmesh *mesh = calloc(1, *bytes);
    if (!mesh)
        return NULL;
    *mesh = header;
    for (mesh_part part = 0; part < MESH_PARTS; part++)
        if (arrays[part].count)
            memcpy((char *)mesh + header.offsets[part], arrays[part].items,
                   arrays[part].count * MESH_ITEM_BYTES[part]);
    return mesh;
}

/* Detour takes a polygon whose box comes within a step of the end's height, so on a slope the
 * ground may be much further. The default reach allows for that. */
static mesh_spot land_link(const navmesh *ground, const place_index *index, const double end[3],
                           double radius) {
    vec at = vec_sub(vec_of(end), ground->origin);
    vec reach = {radius, fmax(ground->reach, ground->climb), radius};
    mesh_spot spot = surface_nearest(ground, index, at, reach, NULL, NULL);
    return level_distance(spot.at, at) <= radius + ground->tolerance ? spot
                                                                     : (mesh_spot){at, NO_FACE};
}

static bool add_link(mesh_parts *parts, const pathshm_mesh_link *link, const mesh_spot ends[2]) {
    uint32_t face = (uint32_t)parts->areas.count;
    bool loose = ends[0].face == NO_FACE || ends[1].face == NO_FACE;
    for (unsigned i = 0; i < 2; i++) {
        uint32_t vertex = (uint32_t)parts->vertices.count;
        mesh_vertex end = {{(float)ends[i].at.x, (float)ends[i].at.y, (float)ends[i].at.z}};
        mesh_portal portal = {{ends[i].face, face}, {vertex, vertex}, 0};
        if (!ARRAY_PUSH(parts->vertices, end) || !ARRAY_PUSH(parts->corners, vertex) ||
            (!loose && !ARRAY_PUSH(parts->portals, portal)))
            return false;
    }
    mesh_face last = parts->faces.items[face];
    last.first_corner += 2;
    mesh_link kept = {link->flags | (loose ? PATHSHM_POLYGON_LOOSE : 0), link->user_id};
    return ARRAY_PUSH(parts->faces, last) && ARRAY_PUSH(parts->areas, (uint8_t)link->area) &&
           ARRAY_PUSH(parts->links, kept);
}

static pathshm_status add_links(mesh_parts *parts, const soup *given) {
    if (given->links.count == 0)
        return PATHSHM_OK;
    size_t bytes;
    navmesh *ground = pack(parts, &bytes);
    place_index *index = ground ? index_mesh(ground, &bytes) : NULL;
    bool added = index;
    for (size_t i = 0; added && i < given->links.count; i++) {
        const pathshm_mesh_link *link = &given->links.items[i].given;
        mesh_spot ends[2] = {land_link(ground, index, link->from, link->radius),
                             land_link(ground, index, link->to, link->radius)};
        added = add_link(parts, link, ends);
    }
    free(ground);
    free(index);
    return added ? PATHSHM_OK : FAIL_MEMORY(parts->error);
}

static pathshm_status assemble(mesh_parts *parts, const soup *given, pathshm_map **out) {
    if (given->polygons.count == 0)
        return FAIL(parts->error, PATHSHM_BAD_ARGUMENT, "the mesh has no polygons");
    if (given->upright_area > MOST_UPRIGHT * (given->level_areas[0] + given->level_areas[1]))
        return FAIL(parts->error, PATHSHM_BAD_ARGUMENT,
                    "much of the mesh is upright. It must hold only walkable polygons, with y up; "
                    "bake a level's geometry with Recast first");
    TRY(parts_add_polygons(parts, given));
    TRY(parts_join(parts, given));
    TRY(add_links(parts, given));
    TRY(parts_add_points(parts));
    TRY(pathshm_map_graph((uint32_t)(parts->areas.count + parts->points.count), 0, out,
                          parts->error));
    pathshm_map *map = *out;
    for (size_t i = 0; i < given->polygons.count; i++)
        map->doors[i] = given->polygons.items[i].shut;
    for (size_t i = 0; i < given->links.count; i++)
        map->doors[given->polygons.count + i] = given->links.items[i].shut;
    map->first_vertex = (uint32_t)parts->areas.count;
    map->mesh = pack(parts, &map->mesh_bytes);
    return map->mesh ? PATHSHM_OK : FAIL_MEMORY(parts->error);
}

pathshm_status soup_to_map(const soup *mesh, pathshm_map **map, pathshm_error *error) {
    mesh_parts parts = {.error = error};
    *map = NULL;
    pathshm_status status = assemble(&parts, mesh, map);
    void *arrays[] = {parts.faces.items,           parts.areas.items,  parts.links.items,
                      parts.corners.items,         parts.sides.items,  parts.vertices.items,
                      parts.portals.items,         parts.points.items, parts.detail_vertices.items,
                      parts.detail_triangles.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    if (status != PATHSHM_OK) {
        pathshm_map_destroy(*map);
        *map = NULL;
    }
    return status;
}
