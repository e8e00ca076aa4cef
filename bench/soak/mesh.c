#include "mesh.h"

#include <pathshm_mesh_build.h>
#include <stdlib.h>

#define SLACK 1e-3 /* for coordinates and weights that were rounded */

static pathshm_place corners[LONGEST_ANSWER]; /* of the last question */

pathshm_status mesh_of_squares(const world *model, pathshm_map **map, pathshm_error *error) {
    size_t row = model->width + 1, vertex_count = row * (model->height + 1);
    double *vertices = calloc(vertex_count, 3 * sizeof *vertices);
    uint32_t *indices = calloc(model->count, 5 * sizeof *indices);
    if (!vertices || !indices)
        abort();
    uint32_t *sizes = indices + 4 * (size_t)model->count;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        size_t z = vertex / row;
        vertices[3 * vertex] = (double)(vertex % row);
        vertices[3 * vertex + 2] = (double)z;
    }
    for (size_t cell = 0; cell < model->count; cell++) {
        size_t first = cell + cell / model->width, offsets[] = {0, 1, row + 1, row};
        for (sizes[cell] = 0; sizes[cell] < 4; sizes[cell]++)
            indices[4 * cell + sizes[cell]] = (uint32_t)(first + offsets[sizes[cell]]);
    }
    pathshm_mesh_arrays arrays = PATHSHM_MESH_ARRAYS_INIT;
    arrays.vertices = vertices;
    arrays.vertex_count = vertex_count;
    arrays.indices = indices;
    arrays.index_count = 4 * (size_t)model->count;
    arrays.sizes = sizes;
    arrays.polygon_count = model->count;
    pathshm_status status = pathshm_map_mesh(&arrays, map, error);
    free(vertices);
    free(indices);
    return status;
}

static void find_middle(const world *model, pathshm_node cell, double at[3]) {
    uint32_t z = cell / model->width;
    at[0] = cell % model->width + 0.5;
    at[1] = 0;
    at[2] = z + 0.5;
}

void mesh_question_draw(question *asked, const world *model, rng *random) {
    do
        question_draw(asked, model, random);
    while (asked->kind > ASK_DISTANCE && asked->kind != ASK_REPEATABLE);
    asked->options.shape = PATHSHM_CROSSINGS;
}

static trip trip_of(const question *asked) {
    return (trip){.from = asked->backward ? *asked->goals : asked->source,
                  .to = asked->backward ? asked->source : *asked->goals,
                  .status = asked->status,
                  .cost = asked->results->cost};
}

void mesh_question_ask(question *asked, const world *model, pathshm *cache) {
    double from[3], to[3];
    pathshm_result *result = asked->results;
    find_middle(model, trip_of(asked).from, from);
    find_middle(model, trip_of(asked).to, to);
    *result = (pathshm_result){0};
    asked->status =
        asked->kind == ASK_DISTANCE
            ? pathshm_mesh_distance(cache, from, to, &asked->options, &result->cost)
            : pathshm_mesh_path(cache, from, to, &asked->options, corners, LONGEST_ANSWER, result);
    for (size_t i = 0; asked->status == PATHSHM_OK && i < result->length; i++)
        asked->path[i] = corners[i].node;
}

static bool is_near_middle(const world *model, pathshm_node cell, const double at[3],
                           double reach) {
    double middle[3];
    find_middle(model, cell, middle);
    return fabs(at[0] - middle[0]) <= reach + SLACK && fabs(at[2] - middle[2]) <= reach + SLACK;
}

/* A path through a vertex need not name the polygon that it only touches there. */
static bool are_joined(const world *model, pathshm_node one, pathshm_node other) {
    pathshm_node beside = one - one % model->width + other % model->width;
    return beside == one || beside == other || world_is_open(model, beside) ||
           world_is_open(model, one + other - beside);
}

static const char *corners_fault(const span *maps, trip made, size_t length) {
    const world *open = &maps->open;
    double least = 0, most = 0;
    if (!is_near_middle(open, made.from, corners->at, 0) ||
        !is_near_middle(open, made.to, corners[length - 1].at, 0))
        return "the path has other ends";
    for (const pathshm_place *here = corners; here + 1 < corners + length; here++) {
        const double *next = here[1].at;
        if (here->node >= open->count || here[1].node >= open->count ||
            !is_near_middle(open, here->node, here->at, 0.5) ||
            !is_near_middle(open, here->node, next, 0.5))
            return "a part leaves its polygon";
        if (!world_is_open(open, here->node) || !are_joined(open, here->node, here[1].node))
            return "a part was never legal";
        double metres = hypot(next[0] - here->at[0], next[2] - here->at[2]);
        least += metres * open->spots[here->node].cost;
        most += world_is_open(&maps->closed, here->node)
                    ? metres * maps->closed.spots[here->node].cost
                    : INFINITY;
    }
    return made.cost >= least * (1 - SLACK) && made.cost <= most * (1 + SLACK)
               ? NULL
               : "the path has another cost";
}

static const char *judge(const question *asked, const span *maps, bool has_one_cost) {
    trip made = trip_of(asked);
    if (made.status != PATHSHM_OK)
        return trip_fault(maps, made);
    if (!isfinite(maps->least[*asked->goals]))
        return "there was never a way";
    if (has_one_cost && made.cost > maps->most[*asked->goals] * (1 + SLACK))
        return "the grid's path was always shorter";
    return asked->kind == ASK_DISTANCE ? NULL : corners_fault(maps, made, asked->results->length);
}

const char *mesh_question_fault(const question *asked, span *maps, bool has_one_cost) {
    span_search(maps, asked->source);
    return question_blame(asked, maps, trip_of(asked), judge(asked, maps, has_one_cost));
}
