/* Uses every part of a cache of an unknown map. */
#ifndef PATHSHM_TESTS_EXERCISE_H
#define PATHSHM_TESTS_EXERCISE_H

#include <pathshm_mesh.h>
#include <stdlib.h>

static inline pathshm_node pick_node(const pathshm_info *info, uint32_t *dice) {
    *dice = *dice * 1664525 + 1013904223;
    return (pathshm_node)((uint64_t)*dice * info->node_limit >> 32);
}

/* From a corner of one polygon to one of another. */
static inline void exercise_mesh(pathshm *cache, const pathshm_info *info, uint32_t *dice) {
    for (unsigned i = 0; i < 6; i++) {
        pathshm_polygon from, to;
        pathshm_place corners[16];
        pathshm_result result;
        pathshm_hit hit;
        if (pathshm_mesh_get_polygon(cache, pick_node(info, dice), &from) != PATHSHM_OK ||
            pathshm_mesh_get_polygon(cache, pick_node(info, dice), &to) != PATHSHM_OK)
            return;
        pathshm_mesh_path(cache, from.vertices[0], to.vertices[1], NULL, corners, 16, &result);
        pathshm_mesh_raycast(cache, from.vertices[1], to.vertices[0], NULL, &hit);
        pathshm_mesh_random_point(cache, from.vertices[0], 5, *dice, NULL, corners);
    }
}

static inline void exercise_queries(pathshm *cache, const pathshm_info *info, uint32_t *dice) {
    exercise_mesh(cache, info, dice);
    pathshm_profile profile;
    int has_profile = pathshm_get_profile(cache, 0, &profile) == PATHSHM_OK;
    pathshm_node *path = calloc(info->nodes, sizeof *path);
    for (unsigned i = 0; path && i < 12; i++) {
        pathshm_node ends[3], named;
        for (size_t end = 0; end < 3; end++)
            ends[end] = pick_node(info, dice);
        pathshm_options options = PATHSHM_OPTIONS_INIT;
        options.shape = i % 3;
        options.mode = i == 7 ? PATHSHM_BSTAR : PATHSHM_EXACT;
        options.flags = i % 4 == 3 ? PATHSHM_ALLOW_PARTIAL | PATHSHM_LEAVE_BLOCKED_START : 0;
        options.profile = i % 2 && has_profile ? profile.name : NULL;
        options.avoid = &ends[2];
        options.avoid_count = i % 5 == 4;
        pathshm_result result;
        pathshm_node_state state;
        pathshm_reached reached[8];
        char name[PATHSHM_NAME_MAX] = "";
        double costs[2];
        size_t count;
        pathshm_path(cache, ends[0], ends[1], &options, path, info->nodes, &result);
        pathshm_distance(cache, ends[1], ends[2], NULL, costs);
        pathshm_get_node(cache, NULL, ends[0], &state);
        pathshm_node_name(cache, ends[0], name, sizeof name);
        pathshm_node_parse(cache, name, &named);
        if (i % 6)
            continue;
        pathshm_distances(cache, ends[0], ends + 1, 2, NULL, costs);
        pathshm_nearest(cache, ends[0], ends + 1, 2, NULL, path, info->nodes, &result);
        pathshm_flood(cache, ends[0], NULL, reached, 8, &count);
    }
    free(path);
}

/* Returns the status of checking it in the end. */
static inline pathshm_status exercise(pathshm *cache, uint32_t dice) {
    static const uint16_t actions[] = {PATHSHM_BLOCK, PATHSHM_SET_COST, PATHSHM_UNBLOCK};
    pathshm_info info;
    pathshm_get_info(cache, &info);
    exercise_queries(cache, &info, &dice);
    pathshm_repair(cache);
    for (size_t i = 0; i < 3; i++) {
        pathshm_edit edit = {actions[i], 2, pick_node(&info, &dice), 0, 0};
        pathshm_apply(cache, &edit, 1, NULL);
        exercise_queries(cache, &info, &dice);
        pathshm_repair(cache);
    }
    exercise_queries(cache, &info, &dice);
    return pathshm_check(cache, 0, NULL);
}

#endif
