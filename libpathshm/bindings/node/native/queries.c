/* The queries. Each returns its status, and leaves other numbers in the exchange. Positions come
 * from there too. A struct of the library's is so many numbers of a typed array. */
#include "call.h"

#include <pathshm_pairs.h>

#define HANDLE (asked->handle)
#define OPTIONS (&asked->options)
#define SHARED (asked->shared)

static bool read_ends(const call *asked, pathshm_node *from, pathshm_node *to) {
    return read_node(asked, asked->args[0], from) && read_node(asked, asked->args[1], to);
}

static bool read_nodes(const call *asked, int index, array *nodes) {
    return read_array(asked->env, asked->args[index], napi_uint32_array, nodes);
}

/* Counts items of `size` bytes. */
static bool read_items(const call *asked, int index, size_t size, array *items) {
    if (!read_array(asked->env, asked->args[index], napi_float64_array, items))
        return false;
    items->count = items->count * sizeof(double) / size;
    return true;
}

static bool has_room(const call *asked, const array *answers, size_t questions) {
    return answers->count >= questions ||
           fail(asked->env, PATHSHM_BAD_ARGUMENT, "there is less room for answers than questions");
}

static outcome outcome_of(const pathshm_result *result) {
    return (outcome){result->cost,           (double)result->length,   result->source,
                     (double)result->target, (double)result->expanded, result->stamp};
}

static napi_value with_result(const call *asked, pathshm_status status,
                              const pathshm_result *result) {
    SHARED->found = outcome_of(result);
    return with_status(asked, status);
}

static napi_value with_value(const call *asked, pathshm_status status, double value) {
    SHARED->found.value = value;
    return with_status(asked, status);
}

static napi_value path(call *asked) {
    pathshm_node from, to;
    array room;
    pathshm_result result = {0};
    if (!read_ends(asked, &from, &to) || !read_nodes(asked, 2, &room))
        return NULL;
    return with_result(
        asked, pathshm_path(HANDLE, from, to, OPTIONS, room.items, room.count, &result), &result);
}

static napi_value nearest(call *asked) {
    pathshm_node from;
    array targets, room;
    pathshm_result result = {0};
    if (!read_node(asked, asked->args[0], &from) || !read_nodes(asked, 1, &targets) ||
        !read_nodes(asked, 2, &room))
        return NULL;
    return with_result(asked,
                       pathshm_nearest(HANDLE, from, targets.items, targets.count, OPTIONS,
                                       room.items, room.count, &result),
                       &result);
}

static napi_value distance(call *asked) {
    pathshm_node from, to;
    if (!read_ends(asked, &from, &to))
        return NULL;
    return with_status(asked, pathshm_distance(HANDLE, from, to, OPTIONS, &SHARED->found.value));
}

static napi_value next_step(call *asked) {
    pathshm_node from, to, next = PATHSHM_NO_NODE;
    if (!read_ends(asked, &from, &to))
        return NULL;
    pathshm_status status = pathshm_next_step(HANDLE, from, to, OPTIONS, &next);
    return with_value(asked, status, next);
}

static napi_value reachable(call *asked) {
    pathshm_node from, to;
    return read_ends(asked, &from, &to)
               ? with_status(asked, pathshm_reachable(HANDLE, from, to, OPTIONS))
               : NULL;
}

static napi_value line_of_sight(call *asked) {
    pathshm_node from, to;
    return read_ends(asked, &from, &to)
               ? with_status(asked, pathshm_line_of_sight(HANDLE, from, to, OPTIONS))
               : NULL;
}

static napi_value distances(call *asked) {
    pathshm_node from;
    array targets, costs;
    if (!read_node(asked, asked->args[0], &from) || !read_nodes(asked, 1, &targets) ||
        !read_items(asked, 2, sizeof(double), &costs) || !has_room(asked, &costs, targets.count))
        return NULL;
    return with_status(
        asked, pathshm_distances(HANDLE, from, targets.items, targets.count, OPTIONS, costs.items));
}

static napi_value flood(call *asked) {
    array sources, room;
    pathshm_result result = {0};
    if (!read_nodes(asked, 0, &sources) || !read_items(asked, 2, sizeof(pathshm_reached), &room))
        return NULL;
    return with_result(asked,
                       pathshm_flood_many(HANDLE, sources.items, sources.count, OPTIONS, room.items,
                                          room.count, &result.length),
                       &result);
}

static napi_value random_reachable(call *asked) {
    pathshm_node from, found = PATHSHM_NO_NODE;
    uint64_t seed;
    if (!read_node(asked, asked->args[0], &from) || !read_id(asked->env, asked->args[1], &seed))
        return NULL;
    pathshm_status status = pathshm_random_reachable(HANDLE, from, OPTIONS, seed, &found, NULL);
    return with_value(asked, status, found);
}

static napi_value check_path(call *asked) {
    array nodes;
    size_t cut = 0;
    if (!read_nodes(asked, 0, &nodes) || !read_id(asked->env, asked->args[1], &SHARED->found.stamp))
        return NULL;
    pathshm_status status =
        pathshm_check_path(HANDLE, nodes.items, nodes.count, OPTIONS, &SHARED->found.stamp, &cut);
    return with_value(asked, status, (double)cut);
}

/* The first argument is the starts and goals in turn, and the second gets the statuses. */
static bool read_pairs(const call *asked, array *pairs, array *statuses) {
    if (!read_nodes(asked, 0, pairs) ||
        !read_array(asked->env, asked->args[1], napi_int32_array, statuses))
        return false;
    if (pairs->count % 2)
        return fail(asked->env, PATHSHM_BAD_ARGUMENT, "the last pair has no goal");
    pairs->count /= 2;
    return has_room(asked, statuses, pairs->count);
}

static napi_value pair_distances(call *asked) {
    array pairs, statuses, costs;
    if (!read_pairs(asked, &pairs, &statuses) || !read_items(asked, 2, sizeof(double), &costs) ||
        !has_room(asked, &costs, pairs.count))
        return NULL;
    return with_status(asked, pathshm_pair_distances(HANDLE, pairs.items, pairs.count, OPTIONS,
                                                     costs.items, statuses.items));
}

static napi_value pair_next_steps(call *asked) {
    array pairs, statuses, steps;
    if (!read_pairs(asked, &pairs, &statuses) || !read_nodes(asked, 2, &steps) ||
        !has_room(asked, &steps, pairs.count))
        return NULL;
    return with_status(asked, pathshm_pair_next_steps(HANDLE, pairs.items, pairs.count, OPTIONS,
                                                      steps.items, statuses.items));
}

/* The last argument gets an outcome for each pair. */
static napi_value pair_paths(call *asked) {
    array pairs, statuses, room, outcomes;
    if (!read_pairs(asked, &pairs, &statuses) || !read_nodes(asked, 2, &room) ||
        !read_items(asked, 3, sizeof(outcome), &outcomes) ||
        !has_room(asked, &outcomes, pairs.count))
        return NULL;
    pathshm_result *results = allocate(asked->env, pairs.count, sizeof *results);
    if (!results)
        return NULL;
    pathshm_status status = pathshm_pair_paths(HANDLE, pairs.items, pairs.count, OPTIONS,
                                               room.items, room.count, results, statuses.items);
    for (size_t i = 0; i < pairs.count; i++)
        ((outcome *)outcomes.items)[i] = outcome_of(&results[i]);
    free(results);
    return with_status(asked, status);
}

static napi_value mesh_path(call *asked) {
    array room;
    pathshm_result result = {0};
    if (!read_items(asked, 2, sizeof(pathshm_place), &room))
        return NULL;
    return with_result(asked,
                       pathshm_mesh_path(HANDLE, SHARED->from, SHARED->to, OPTIONS, room.items,
                                         room.count, &result),
                       &result);
}

static napi_value mesh_nearest(call *asked) {
    array targets, room;
    pathshm_result result = {0};
    if (!read_items(asked, 1, sizeof SHARED->to, &targets) ||
        !read_items(asked, 2, sizeof(pathshm_place), &room))
        return NULL;
    return with_result(asked,
                       pathshm_mesh_nearest(HANDLE, SHARED->from, targets.items, targets.count,
                                            OPTIONS, room.items, room.count, &result),
                       &result);
}

static napi_value mesh_distance(call *asked) {
    return with_status(asked, pathshm_mesh_distance(HANDLE, SHARED->from, SHARED->to, OPTIONS,
                                                    &SHARED->found.value));
}

static napi_value mesh_reachable(call *asked) {
    return with_status(asked, pathshm_mesh_reachable(HANDLE, SHARED->from, SHARED->to, OPTIONS));
}

static napi_value mesh_check_path(call *asked) {
    array corners;
    size_t cut = 0;
    if (!read_items(asked, 0, sizeof(pathshm_place), &corners) ||
        !read_id(asked->env, asked->args[1], &SHARED->found.stamp))
        return NULL;
    pathshm_status status = pathshm_mesh_check_path(HANDLE, corners.items, corners.count, OPTIONS,
                                                    &SHARED->found.stamp, &cut);
    return with_value(asked, status, (double)cut);
}

/* Its position goes to `from`, and its node to `value`. */
static napi_value with_place(const call *asked, pathshm_status status, const pathshm_place *place) {
    memcpy(SHARED->from, place->at, sizeof place->at);
    return with_value(asked, status, place->node);
}

static napi_value locate(call *asked) {
    pathshm_place place = {0};
    return with_place(asked, pathshm_locate(HANDLE, SHARED->from, OPTIONS, &place), &place);
}

static napi_value random_point(call *asked) {
    double radius;
    uint64_t seed;
    pathshm_place place = {0};
    if (!read_number(asked->env, asked->args[0], &radius) ||
        !read_id(asked->env, asked->args[1], &seed))
        return NULL;
    return with_place(
        asked, pathshm_mesh_random_point(HANDLE, SHARED->from, radius, seed, OPTIONS, &place),
        &place);
}

/* The normal goes to `to`, and the fraction to `length`. */
static napi_value raycast(call *asked) {
    pathshm_hit hit = {0};
    pathshm_status status = pathshm_mesh_raycast(HANDLE, SHARED->from, SHARED->to, OPTIONS, &hit);
    memcpy(SHARED->to, hit.normal, sizeof hit.normal);
    SHARED->found.length = hit.fraction;
    return with_place(asked, status, &hit.place);
}

const function query_functions[] = {
    {"path", QUERY, path},
    {"nearest", QUERY, nearest},
    {"distance", QUERY, distance},
    {"nextStep", QUERY, next_step},
    {"reachable", QUERY, reachable},
    {"lineOfSight", QUERY, line_of_sight},
    {"distances", QUERY, distances},
    {"flood", QUERY, flood},
    {"randomReachable", QUERY, random_reachable},
    {"checkPath", QUERY, check_path},
    {"pairDistances", QUERY, pair_distances},
    {"pairNextSteps", QUERY, pair_next_steps},
    {"pairPaths", QUERY, pair_paths},
    {"meshPath", QUERY, mesh_path},
    {"meshNearest", QUERY, mesh_nearest},
    {"meshDistance", QUERY, mesh_distance},
    {"meshReachable", QUERY, mesh_reachable},
    {"meshCheckPath", QUERY, mesh_check_path},
    {"locate", QUERY, locate},
    {"randomPoint", QUERY, random_point},
    {"raycast", QUERY, raycast},
    {0},
};
