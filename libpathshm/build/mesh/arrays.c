/* The calls of pathshm_mesh_build.h. */
#include "base/status.h"
#include "build/map.h"
#include "build/mesh/soup.h"

#include <stdlib.h>
#include <string.h>

void pathshm_mesh_arrays_init(pathshm_mesh_arrays *arrays, size_t size) {
    if (!arrays || size < sizeof arrays->size)
        return;
    memset(arrays, 0, size);
    arrays->size = (uint32_t)size;
}

/* Puts "polygon 7: " before the message of a call that failed. */
static pathshm_status of_item(pathshm_status status, const char *kind, size_t index,
                              pathshm_error *error) {
    if (status != PATHSHM_OK && error) {
        pathshm_error cause = *error;
        describe_error(error, "%s %zu: %s", kind, index, cause.message);
    }
    return status;
}

static pathshm_status check_arrays(const pathshm_mesh_arrays *arrays, pathshm_error *error) {
    if (arrays->flags)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the arrays have an unknown flag");
    if ((arrays->vertex_count && !arrays->vertices) || (arrays->index_count && !arrays->indices) ||
        (arrays->link_count && !arrays->links))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the vertices, the indices or the links are NULL");
    if (!(arrays->climb >= 0 && arrays->climb <= MAX_COORDINATE))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the climb is %g, and must be 0 to %g",
                    arrays->climb, MAX_COORDINATE);
    return PATHSHM_OK;
}

static pathshm_status fill_soup(soup *mesh, const pathshm_mesh_arrays *arrays,
                                pathshm_error *error) {
    for (size_t i = 0; i < arrays->vertex_count; i++)
        TRY(of_item(soup_add_vertex(mesh, vec_of(arrays->vertices + 3 * i), error), "vertex", i,
                    error));
    size_t used = 0;
    for (size_t i = 0; i < arrays->polygon_count; i++) {
        size_t size = arrays->sizes ? arrays->sizes[i] : 3;
        if (size > arrays->index_count - used)
            return FAIL(error, PATHSHM_BAD_ARGUMENT, "polygon %zu runs past the %zu indices", i,
                        arrays->index_count);
        uint8_t area = arrays->areas ? arrays->areas[i] : 0;
        TRY(of_item(soup_add_polygon(mesh, arrays->indices + used, size, area, false, error),
                    "polygon", i, error));
        used += size;
    }
    if (used != arrays->index_count)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the polygons use %zu of the %zu indices", used,
                    arrays->index_count);
    for (size_t i = 0; i < arrays->link_count; i++)
        TRY(of_item(soup_add_link(mesh, (soup_link){arrays->links[i], false}, error), "link", i,
                    error));
    return PATHSHM_OK;
}

pathshm_status pathshm_map_mesh(const pathshm_mesh_arrays *given, pathshm_map **map,
                                pathshm_error *error) {
    if (!map || !given)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the arrays or the place for the map are NULL");
    *map = NULL;
    pathshm_mesh_arrays arrays = PATHSHM_MESH_ARRAYS_INIT;
    TRY(adopt_options(&arrays, sizeof arrays, sizeof arrays, given, error));
    TRY(check_arrays(&arrays, error));
    soup mesh = {.climb = arrays.climb};
    pathshm_status status = fill_soup(&mesh, &arrays, error);
    if (status == PATHSHM_OK)
        status = soup_to_map(&mesh, map, error);
    soup_free(&mesh);
    return status;
}

enum {
    OTHER_AREAS = 256,
    AS_IT_IS = -1,
    WALL = 0
};

/* A number from `least` to 255, or `word`, which stands for `meaning`. Else -1. */
static int take_value(const char **text, int least, const char *word, int meaning) {
    const char *at = *text + strspn(*text, " ");
    size_t digits = strspn(at, "0123456789"), length = digits ? digits : strlen(word);
    long value = digits ? strtol(at, NULL, 10) : meaning;
    if (digits ? value < least || value > UINT8_MAX : strncmp(at, word, length) != 0)
        return -1;
    *text = at + length + strspn(at + length, " ");
    return (int)value;
}

static pathshm_status parse_areas(const char *text, int costs[OTHER_AREAS + 1],
                                  pathshm_error *error) {
    for (int area = 0; area <= OTHER_AREAS; area++)
        costs[area] = AS_IT_IS;
    while (*text) {
        const char *rule = text;
        int area = take_value(&text, 0, "*", OTHER_AREAS);
        int cost = area >= 0 && *text++ == '=' ? take_value(&text, 1, "wall", WALL) : -1;
        int shown = (int)MIN(strcspn(rule, ","), 40);
        if (cost < 0 || (*text && *text++ != ','))
            return FAIL(error, PATHSHM_BAD_ARGUMENT,
                        "\"%.*s\" is no rule for areas; write AREA=COST or AREA=wall, with an area "
                        "of 0 to 255 or *, and a whole cost of 1 to 255",
                        shown, rule);
        if (costs[area] != AS_IT_IS)
            return FAIL(error, PATHSHM_BAD_ARGUMENT, "\"%.*s\" is a second rule for that area",
                        shown, rule);
        costs[area] = cost;
    }
    return PATHSHM_OK;
}

pathshm_status pathshm_map_set_areas(pathshm_map *map, const char *rules, pathshm_error *error) {
    if (!map || !rules)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the map or the rules are NULL");
    if (!map->mesh)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "only a navigation mesh has areas");
    int costs[OTHER_AREAS + 1];
    TRY(parse_areas(rules, costs, error));
    const uint8_t *areas = mesh_items(map->mesh, MESH_AREAS);
    for (uint32_t face = 0; face < mesh_face_count(map->mesh); face++) {
        int cost = costs[costs[areas[face]] == AS_IT_IS ? OTHER_AREAS : areas[face]];
        if (cost == WALL)
            map->doors[face] = 1;
        else if (cost != AS_IT_IS)
            map->costs[face] = (uint8_t)cost;
    }
    return PATHSHM_OK;
}
