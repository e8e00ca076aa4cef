/* What the tests of meshes share. These fail the test on any error. */
#ifndef PATHSHM_TESTS_MESH_MESHES_H
#define PATHSHM_TESTS_MESH_MESHES_H

#include "support/test.h"

#include <math.h>
#include <pathshm_mesh_build.h>
#include <stdlib.h>
#include <string.h>

#define AT(x, y, z) ((const double[3]){x, y, z})
#define ASSERT_NEAR(value, wanted) ck_assert_double_eq_tol(value, wanted, 1e-3)
#define ASSERT_AT(at, x, y, z) ASSERT_NEAR(apart(at, AT(x, y, z)), 0)

enum {
    MOST_QUADS = 1024,
    MOST_CORNERS = 512
};

/* Each has its own four vertices. */
typedef struct quads {
    double vertices[MOST_QUADS][4][3];
    uint8_t areas[MOST_QUADS];
    pathshm_mesh_link links[8];
    size_t count, link_count;
} quads;

typedef struct found_path {
    pathshm_status status;
    pathshm_result result;
    pathshm_place corners[MOST_CORNERS];
} found_path;

static inline double apart(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static inline double rng_share(rng *random) {
    return (rng_below(random, 1u << 20) + 0.5) / (1u << 20);
}

/* From `west` to `east`, rising from one height to the other. Every other one runs clockwise. */
static inline void add_quad(quads *all, double west, double north, double east, double south,
                            double west_y, double east_y) {
    const double corners[4][3] = {
        {west, west_y, north}, {east, east_y, north}, {east, east_y, south}, {west, west_y, south}};
    for (size_t i = 0; i < 4; i++)
        memcpy(all->vertices[all->count][all->count % 2 ? 3 - i : i], corners[i],
               sizeof corners[i]);
    all->count++;
}

static inline pathshm_map *map_of_quads(const quads *all) {
    static uint32_t indices[4 * MOST_QUADS], sizes[MOST_QUADS];
    for (uint32_t i = 0; i < 4 * MOST_QUADS; i++) {
        indices[i] = i;
        sizes[i / 4] = 4;
    }
    pathshm_mesh_arrays arrays = {
        sizeof arrays,   0,     all->vertices[0][0], 4 * all->count, indices,
        4 * all->count,  sizes, all->count,          all->areas,     all->links,
        all->link_count, 0};
    pathshm_map *map;
    pathshm_error error;
    ASSERT_DONE(pathshm_map_mesh(&arrays, &map, &error), error.message);
    return map;
}

/* Destroys the map. `profile` may be NULL. The small regions make a deep tree of a small mesh. */
static inline pathshm *cache_of(pathshm_map *map, const char *profile) {
    const char *name = test_cache_name();
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    pathshm_profile parsed;
    pathshm_error error;
    pathshm *cache;
    if (profile)
        ASSERT_DONE(pathshm_profile_parse(profile, &parsed, &error), error.message);
    options.region_size = 12;
    options.profiles = &parsed;
    options.profile_count = profile != NULL;
    ASSERT_DONE(pathshm_build(name, map, &options, &error), error.message);
    ASSERT_DONE(pathshm_attach(name, PATHSHM_WRITE, &cache, &error), error.message);
    pathshm_map_destroy(map);
    return cache;
}

static inline pathshm *cache_of_file(const char *file) {
    pathshm_map *map;
    pathshm_error error;
    ASSERT_DONE(pathshm_map_read(file, NULL, &map, &error), error.message);
    return cache_of(map, NULL);
}

/* Valid until the next call. A path that is found must pass its own check. */
static inline const found_path *path_between(pathshm *cache, const double from[3],
                                             const double to[3], const pathshm_options *options) {
    static found_path found;
    found.status =
        pathshm_mesh_path(cache, from, to, options, found.corners, MOST_CORNERS, &found.result);
    ck_assert_msg(found.status >= 0, "%s", pathshm_last_error(cache));
    size_t cut = 0;
    if (found.status == PATHSHM_OK || found.status == PATHSHM_PARTIAL)
        ck_assert_msg(pathshm_mesh_check_path(cache, found.corners, found.result.length, options,
                                              NULL, &cut) == PATHSHM_OK,
                      "from %.9g,%.9g,%.9g to %.9g,%.9g,%.9g is cut at %zu", from[0], from[1],
                      from[2], to[0], to[1], to[2], cut);
    return &found;
}

static inline void edit_node(pathshm *cache, uint16_t action, uint16_t value, pathshm_node node) {
    ASSERT_DONE(pathshm_apply(cache, &(pathshm_edit){action, value, node, 0, 0}, 1, NULL),
                pathshm_last_error(cache));
}

#endif
