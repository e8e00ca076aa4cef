/* The two A* baselines. The tuned one is also the oracle, and shares no code with the library. */
#include "../common/finder.h"
#include "../common/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Their ratio is within 1e-7 of the square root of 2. */
#define STRAIGHT 2378u
#define DIAGONAL 3363u
#define LONGEST (UINT32_MAX / 2)

typedef struct keys {
    uint64_t *items; /* an estimate above a cell */
    size_t count, room;
} keys;

typedef struct visit {
    uint32_t cost;
    uint32_t stamp : 28;
    uint32_t closed : 1;
    uint32_t direction : 3; /* of the step that came here */
} visit;

typedef struct search {
    const grid *map;
    int offsets[DIRECTIONS];
    keys heap, ties;
    visit *visits;
    uint32_t stamp;
    double *costs; /* the plain search's */
    pathshm_node *path;
} search;

static inline void append(keys *list, uint64_t key) {
    if (list->count == list->room) {
        list->room = 2 * list->room + 256;
        list->items = reallocate(list->items, list->room, sizeof *list->items);
    }
    list->items[list->count++] = key;
}

static inline void sift_up(uint64_t *items, size_t at, uint64_t key) {
    for (; at > 0 && items[(at - 1) / 2] > key; at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = key;
}

static inline void heap_push(keys *heap, uint64_t key) {
    append(heap, key);
    sift_up(heap->items, heap->count - 1, key);
}

/* The hole sinks to the bottom first, which needs no branch that is hard to predict. */
static inline uint64_t heap_pop(keys *heap) {
    uint64_t *items = heap->items, least = items[0];
    size_t count = --heap->count, at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += items[child + 1] < items[child];
        items[at] = items[child];
        at = child;
    }
    sift_up(items, at, items[count]);
    return least;
}

/* Follows the steps back from the goal, filling the path buffer from its end. */
static answer trace(const search *state, pathshm_node from, pathshm_node to, double cost) {
    pathshm_node *end = state->path + grid_size(state->map), *first = end;
    for (*--first = to; to != from; *--first = to)
        to -= (pathshm_node)state->offsets[state->visits[to].direction];
    return (answer){cost, first, (size_t)(end - first), PATHSHM_SOURCE_NONE};
}

static inline uint32_t octile(int dx, int dy) {
    uint32_t across = (uint32_t)abs(dx), down = (uint32_t)abs(dy);
    return across > down ? STRAIGHT * across + (DIAGONAL - STRAIGHT) * down
                         : STRAIGHT * down + (DIAGONAL - STRAIGHT) * across;
}

static void tuned_begin(search *state, pathshm_node from) {
    if (++state->stamp == 1u << 28) {
        memset(state->visits, 0, grid_size(state->map) * sizeof *state->visits);
        state->stamp = 1;
    }
    state->heap.count = state->ties.count = 0;
    state->visits[from] = (visit){.stamp = state->stamp};
    append(&state->ties, from);
}

/* Whether `to` was reached. With PATHSHM_NO_NODE it floods. */
static inline bool tuned_run(search *state, pathshm_node from, pathshm_node to) {
    const grid *map = state->map;
    bool aimed = to != PATHSHM_NO_NODE;
    int goal_x = grid_x(map, to), goal_y = grid_y(map, to);
    tuned_begin(state, from);
    while (state->ties.count || state->heap.count) {
        pathshm_node node =
            (pathshm_node)(state->ties.count ? state->ties.items[--state->ties.count]
                                             : heap_pop(&state->heap));
        if (node == to)
            return true;
        visit *here = &state->visits[node];
        if (here->closed)
            continue;
        here->closed = 1;
        if (here->cost > LONGEST)
            fail("a path on this map is too long to check");
        int dx = grid_x(map, node) - goal_x, dy = grid_y(map, node) - goal_y;
        uint32_t least = here->cost + (aimed ? octile(dx, dy) : 0);
        for (unsigned moves = map->moves[node]; moves; moves &= moves - 1) {
            int d = __builtin_ctz(moves);
            pathshm_node next = node + (pathshm_node)state->offsets[d];
            uint32_t cost = here->cost + (d < FIRST_DIAGONAL ? STRAIGHT : DIAGONAL);
            visit *there = &state->visits[next];
            if (there->stamp == state->stamp && there->cost <= cost)
                continue;
            *there = (visit){.cost = cost, .stamp = state->stamp, .direction = (uint32_t)d};
            uint64_t estimate =
                cost + (aimed ? octile(dx + direction_x[d], dy + direction_y[d]) : 0);
            if (estimate == least)
                append(&state->ties, next);
            else
                heap_push(&state->heap, estimate << 32 | next);
        }
    }
    return false;
}

static bool ends_open(const grid *map, pathshm_node from, pathshm_node to) {
    return map->cells[from] == CELL_OPEN && map->cells[to] == CELL_OPEN;
}

static answer tuned_find(void *context, pathshm_node from, pathshm_node to) {
    search *state = context;
    if (!ends_open(state->map, from, to) || !tuned_run(state, from, to))
        return (answer){.cost = NO_PATH};
    return trace(state, from, to, state->visits[to].cost / (double)STRAIGHT);
}

void tuned_flood(const finder *tuned, pathshm_node source, double *costs) {
    search *state = tuned->state;
    tuned_run(state, source, PATHSHM_NO_NODE);
    for (size_t node = 0; node < grid_size(state->map); node++) {
        visit seen = state->visits[node];
        costs[node] = seen.stamp == state->stamp ? seen.cost / (double)STRAIGHT : NO_PATH;
    }
}

static void plain_offer(search *state, pathshm_node node, double cost, pathshm_node to) {
    const grid *map = state->map;
    double bound = octile(grid_x(map, node) - grid_x(map, to), grid_y(map, node) - grid_y(map, to));
    state->costs[node] = cost;
    /* Positive floats order as their bits do. */
    float estimate = (float)(cost + bound / STRAIGHT);
    uint32_t bits;
    memcpy(&bits, &estimate, sizeof bits);
    heap_push(&state->heap, (uint64_t)bits << 32 | node);
}

static answer plain_find(void *context, pathshm_node from, pathshm_node to) {
    search *state = context;
    const grid *map = state->map;
    memset(state->visits, 0, grid_size(map) * sizeof *state->visits);
    for (size_t node = 0; node < grid_size(map); node++)
        state->costs[node] = INFINITY;
    state->heap.count = 0;
    if (ends_open(map, from, to))
        plain_offer(state, from, 0, to);
    while (state->heap.count) {
        pathshm_node node = (pathshm_node)heap_pop(&state->heap);
        if (node == to)
            return trace(state, from, to, state->costs[to]);
        if (state->visits[node].closed)
            continue;
        state->visits[node].closed = 1;
        for (int d = 0; d < DIRECTIONS; d++) {
            pathshm_node next = node + (pathshm_node)state->offsets[d];
            double cost = state->costs[node] + (d < FIRST_DIAGONAL ? 1 : M_SQRT2);
            if (!(map->moves[node] >> d & 1) || state->visits[next].closed ||
                cost >= state->costs[next])
                continue;
            state->visits[next].direction = (uint32_t)d;
            plain_offer(state, next, cost, to);
        }
    }
    return (answer){.cost = NO_PATH};
}

static search *search_create(const grid *map) {
    search *state = allocate(1, sizeof *state);
    state->map = map;
    for (int d = 0; d < DIRECTIONS; d++)
        state->offsets[d] = direction_y[d] * map->width + direction_x[d];
    state->visits = allocate(grid_size(map), sizeof *state->visits);
    state->path = allocate(grid_size(map), sizeof *state->path);
    return state;
}

static void search_destroy(void *context) {
    search *state = context;
    free(state->heap.items);
    free(state->ties.items);
    free(state->visits);
    free(state->costs);
    free(state->path);
    free(state);
}

finder tuned_astar(const grid *map) {
    return (finder){"tuned A*", tuned_find, search_destroy, search_create(map), false, NULL};
}

finder plain_astar(const grid *map) {
    search *state = search_create(map);
    state->costs = allocate(grid_size(map), sizeof *state->costs);
    return (finder){"plain A*", plain_find, search_destroy, state, false, NULL};
}
