#include "query/goals/nearby.h"

#include "map/bounds.h"
#include "map/places.h"
#include "query/local/node_walk.h"

#include <math.h>
#include <stdlib.h>

enum {
    FREE_LOOKS = 8192,
    LOOKS_PER_EXPANSION = 64,
    LOOKS_PER_TEST = 8,
    CELLS_PER_NODE = 4 /* where there are more to look at, going through the nodes is quicker */
};

static inline uint64_t expansions_for(uint64_t looks) {
    return (MAX(looks, FREE_LOOKS) - FREE_LOOKS) / LOOKS_PER_EXPANSION;
}

bool spend_looks(lookout *round, uint64_t looks) {
    query_context *query = round->query;
    uint64_t due = expansions_for(round->looks + looks) - expansions_for(round->looks);
    uint64_t left = query->options.budget ? query->options.budget - query->expanded : UINT64_MAX;
    round->looks += looks;
    query->expanded += MIN(due, left);
    return due <= left;
}

static pathshm_status note(lookout *round, pathshm_node node) {
    return ARRAY_PUSH(*round->found, node) ? PATHSHM_OK : FAIL_MEMORY(round->query->error);
}

static void sort_found(const lookout *round) {
    if (round->found->count > 1)
        qsort(round->found->items, round->found->count, sizeof *round->found->items, compare_u32);
}

/* As squared_distance(), between points. */
static inline double squared_offset(const graph *map, double dx, double dy) {
    return dx * dx + dy * dy + (map->rules.hex ? dx * dy : 0);
}

bool is_within(const lookout *round, range near, pathshm_node node) {
    const graph *map = round->query->terrain.map;
    if (!near.spread)
        return squared_distance(map, node, round->centre) <= near.squared;
    point goal = grid_point(map, round->centre);
    point nearest = nearest_cell(near.spread, grid_point(map, node), goal);
    return squared_offset(map, nearest.x - goal.x, nearest.y - goal.y) <= near.squared;
}

/* Whether the square that reaches so far from a cell has far more cells than the map has nodes. */
static bool outnumbers_nodes(const graph *map, int32_t reach) {
    uint64_t across = 2 * (uint64_t)reach + 1;
    return MIN(across, map->facts.width) * MIN(across, map->facts.height) >
           CELLS_PER_NODE * (uint64_t)map->facts.node_count;
}

/* Visits at least a graph's nodes within the search's distance of the centre. */
static void visit_places(const lookout *round, place_search *search) {
    const graph *map = round->query->terrain.map;
    for (size_t axis = 0; axis < 3; axis++) {
        search->at[axis] = map->positions[3 * (size_t)round->centre + axis];
        search->reach[axis] = INFINITY;
    }
    places_search(map->place_index, search);
}

/* ---- Within a range */

/* The offsets along one row that are within the range; none if `high` is below `low`. */
typedef struct row_span {
    int32_t low, high;
} row_span;

static row_span span_of_row(const graph *map, range near, int32_t row) {
    const int32_t dy = nearest_cell(near.spread, (point){0, row}, (point){0, 0}).y;
    double middle = map->rules.hex ? -0.5 * dy : 0;
    double room = near.squared - squared_offset(map, middle, dy);
    if (room < 0)
        return (row_span){1, 0};
    double half = MIN(__builtin_sqrt(room), 2.0 * (map->rules.span.x + map->rules.span.y));
    row_span span = {(int32_t)(middle - half) - 1, (int32_t)(middle + half) + 1};
    while (span.low <= span.high && squared_offset(map, span.low, dy) > near.squared)
        span.low++;
    while (span.low <= span.high && squared_offset(map, span.high, dy) > near.squared)
        span.high--;
    span.low -= span.low <= span.high ? near.spread : 0;
    return span;
}

static bool ends_a_link(const graph *map, pathshm_node node) {
    arc_span links = graph_arcs(map, node, BACKWARD);
    return links.next != links.end;
}

/* Without links, only the disc's rim can be entered from outside. */
static pathshm_status find_in_row(lookout *round, range near, bool only_entrances, point centre,
                                  int32_t dy) {
    const map_terrain *terrain = &round->query->terrain;
    const graph *map = terrain->map;
    row_span row = span_of_row(map, near, dy), inner = {1, 0};
    if (only_entrances) {
        row_span above = span_of_row(map, near, dy - 1);
        row_span below = span_of_row(map, near, dy + 1);
        inner = (row_span){MAX(row.low, MAX(above.low, below.low)) + 1,
                           MIN(row.high, MIN(above.high, below.high)) - 1};
    }
    uint64_t looks = 1;
    int32_t last = MIN(row.high, map->rules.span.x - 1 - centre.x);
    for (int32_t dx = MAX(row.low, -centre.x); dx <= last; dx++, looks++) {
        point at = {centre.x + dx, centre.y + dy};
        bool inside = dx >= inner.low && dx <= inner.high;
        if (inside && !map->facts.arc_count)
            dx = inner.high;
        else if (grid_holds(map, at) && ground_at(terrain, grid_node(map, at)) &&
                 (!inside || ends_a_link(map, grid_node(map, at))))
            TRY(note(round, grid_node(map, at)));
    }
    return spend_looks(round, looks) ? PATHSHM_OK : PATHSHM_OVER_BUDGET;
}

typedef struct gathering {
    place_search search;
    lookout *round;
    range near;
    pathshm_status status;
} gathering;

static void gather(place_search *search, pathshm_node node) {
    gathering *job = (gathering *)search;
    const map_terrain *terrain = &job->round->query->terrain;
    if (job->status == PATHSHM_OK && !spend_looks(job->round, 1))
        job->status = PATHSHM_OVER_BUDGET;
    if (job->status != PATHSHM_OK)
        search->within = 0;
    else if (is_within(job->round, job->near, node) && ground_at(terrain, node))
        job->status = note(job->round, node);
}

static pathshm_status find_among_nodes(lookout *round, range near) {
    gathering job = {
        {.within = __builtin_sqrt(near.squared), .visit = gather}, round, near, PATHSHM_OK};
    const graph *map = round->query->terrain.map;
    if (is_grid(map))
        for (node_walk walk = {.map = map}; job.status == PATHSHM_OK && next_node(&walk);)
            gather(&job.search, walk.node);
    else
        visit_places(round, &job.search);
    sort_found(round);
    return job.status;
}

pathshm_status find_within(lookout *round, range near, bool only_entrances) {
    const graph *map = round->query->terrain.map;
    round->found->count = 0;
    /* Rows of hexagons are closer together than their cells are. */
    int32_t reach = (int32_t)MIN(__builtin_sqrt(near.squared) * 1.16 + 1 + near.spread,
                                 MAX(map->rules.span.x, map->rules.span.y));
    if (!is_grid(map) || ((!only_entrances || has_arcs(map)) && outnumbers_nodes(map, reach)))
        return find_among_nodes(round, near);
    point centre = grid_point(map, round->centre);
    int32_t last = MIN(reach, map->rules.span.y - 1 - centre.y);
    for (int32_t dy = MAX(-reach, -centre.y); dy <= last; dy++)
        TRY(find_in_row(round, near, only_entrances, centre, dy));
    if (map->rules.hex)
        sort_found(round);
    return PATHSHM_OK;
}

/* ---- The nearest */

typedef struct looking {
    place_search search;
    lookout *round;
    node_test *test;
    void *context;
    uint64_t tests_left;
    double nearest; /* squared */
    outcome status;
} looking;

static inline outcome consider(looking *job, pathshm_node node, double distance) {
    if (distance > job->nearest || !ground_at(&job->round->query->terrain, node))
        return PATHSHM_OK;
    if (!job->tests_left--)
        return UNDECIDED;
    if (!spend_looks(job->round, LOOKS_PER_TEST))
        return PATHSHM_OVER_BUDGET;
    if (job->test && !job->test(job->context, node))
        return PATHSHM_OK;
    if (distance < job->nearest)
        job->round->found->count = 0;
    job->nearest = distance;
    return note(job->round, node);
}

/* The cells from corner `low` to corner `high` that are on the map. */
static outcome consider_box(looking *job, point centre, point low, point high) {
    const graph *map = job->round->query->terrain.map;
    low = (point){MAX(low.x, 0), MAX(low.y, 0)};
    high = (point){MIN(high.x, map->rules.span.x - 1), MIN(high.y, map->rules.span.y - 1)};
    uint64_t looks = 0;
    for (point at = low; low.x <= high.x && at.y <= high.y; at.y++)
        for (at.x = low.x; at.x <= high.x; at.x++, looks++)
            if (grid_holds(map, at))
                TRY(consider(job, grid_node(map, at),
                             squared_offset(map, at.x - centre.x, at.y - centre.y)));
    return spend_looks(job->round, looks) ? PATHSHM_OK : PATHSHM_OVER_BUDGET;
}

static void look_at_place(place_search *search, pathshm_node node) {
    looking *job = (looking *)search;
    const graph *map = job->round->query->terrain.map;
    if (job->status == PATHSHM_OK)
        job->status = spend_looks(job->round, 1)
                          ? consider(job, node, squared_distance(map, node, job->round->centre))
                          : PATHSHM_OVER_BUDGET;
    search->within = job->status == PATHSHM_OK ? __builtin_sqrt(job->nearest) : 0;
}

static outcome look_round_graph(looking *job) {
    job->search = (place_search){.within = INFINITY, .visit = look_at_place};
    visit_places(job->round, &job->search);
    return job->status;
}

/* For a grid that is nearly all wall. Each pass over the nodes takes a band that reaches eight
 * times as far as the nearest node that was left. */
static outcome look_among_nodes(looking *job) {
    const graph *map = job->round->query->terrain.map;
    for (double inner = -1, outer = 0; inner < outer && inner < job->nearest;) {
        double beyond = INFINITY;
        if (!spend_looks(job->round, map->facts.node_count))
            return PATHSHM_OVER_BUDGET;
        for (node_walk walk = {.map = map}; next_node(&walk);) {
            double distance = squared_distance(map, walk.node, job->round->centre);
            if (distance > outer)
                beyond = MIN(beyond, distance);
            else if (distance > inner)
                TRY(consider(job, walk.node, distance));
        }
        inner = outer;
        outer = 64 * beyond;
    }
    return PATHSHM_OK;
}

static outcome look_round_grid(looking *job) {
    const graph *map = job->round->query->terrain.map;
    point centre = grid_point(map, job->round->centre);
    int32_t rings = MAX(map->rules.span.x, map->rules.span.y);
    double least = map->rules.hex ? 0.75 : 1; /* in the first ring, of a squared distance */
    TRY(consider_box(job, centre, centre, centre));
    for (int32_t ring = 1; ring < rings && least * ring * ring <= job->nearest; ring++) {
        if (outnumbers_nodes(map, ring)) {
            job->round->found->count = 0;
            return look_among_nodes(job);
        }
        int32_t left = centre.x - ring, right = centre.x + ring;
        int32_t top = centre.y - ring, bottom = centre.y + ring;
        TRY(consider_box(job, centre, (point){left, top}, (point){right, top}));
        TRY(consider_box(job, centre, (point){left, bottom}, (point){right, bottom}));
        TRY(consider_box(job, centre, (point){left, top + 1}, (point){left, bottom - 1}));
        TRY(consider_box(job, centre, (point){right, top + 1}, (point){right, bottom - 1}));
    }
    return PATHSHM_OK;
}

outcome find_nearest(lookout *round, node_test *test, void *context, uint64_t most_tests) {
    looking job = {.round = round,
                   .test = test,
                   .context = context,
                   .tests_left = most_tests,
                   .nearest = INFINITY};
    round->found->count = 0;
    TRY(is_grid(round->query->terrain.map) ? look_round_grid(&job) : look_round_graph(&job));
    sort_found(round);
    return PATHSHM_OK;
}
