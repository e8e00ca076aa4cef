#include "query/search/search.h"

#include "base/bits.h"
#include "base/status.h"
#include "map/bounds.h"
#include "query/workspace.h"

#include <string.h>

typedef struct verdict {
    uint32_t visit;
    uint32_t crossing; /* an index, or one of these */
} verdict;

#define OPENED UINT32_MAX
#define INSIDE (UINT32_MAX - 1) /* of a region that is crossed */

void searcher_free(searcher *search) {
    free(search->labels);
    free(search->verdicts);
    free(search->line);
    free(search->improved);
    free(search->open.items);
    free(search->crossings.items);
    free(search->offers.items);
    free(search->trail.items);
    *search = (searcher){0};
}

static bool allocate_tables(searcher *search, const region_tree *tree) {
    searcher_free(search);
    search->labels = calloc(tree->map->facts.node_limit, sizeof *search->labels);
    search->verdicts = calloc(tree->facts.regions, sizeof *search->verdicts);
    search->line = calloc(tree->facts.chain_width + VECTOR, sizeof *search->line);
    search->improved = calloc(bit_words(tree->facts.chain_width + 1), sizeof *search->improved);
    return search->labels && search->verdicts && search->line && search->improved;
}

void search_include(searcher *search, pathshm_node node) {
    if (!search->with_matrices)
        return;
    const region_tree *tree = &search->query->layer->tree;
    for (uint32_t id = home_region(tree, node);
         id != NO_REGION && search->verdicts[id].visit != search->visit;
         id = tree->regions[id].parent)
        search->verdicts[id] = (verdict){search->visit, OPENED};
}

static void include_node(void *search, pathshm_node node) {
    search_include(search, node);
}

/* The matrices know nothing of the nodes that this query alone closes or opens. */
static void include_overlay(searcher *search) {
    const query_context *query = search->query;
    const graph *map = &query->shared->map;
    if (query->private.opened != PATHSHM_NO_NODE)
        visit_neighbourhood(map, query->private.opened, include_node, search);
    for (size_t i = 0; i < query->options.avoid_count; i++)
        if (graph_has(map, query->options.avoid[i]))
            visit_neighbourhood(map, query->options.avoid[i], include_node, search);
}

pathshm_status search_begin(query_context *query, direction way, bool with_matrices,
                            searcher **begun) {
    searcher *search = *begun = &query->work->searcher;
    /* The number is 0 before the first search, and when it wraps. */
    if ((search->visit == 0 || search->visit == UINT32_MAX - 1) &&
        !allocate_tables(search, &query->layer->tree))
        return FAIL_MEMORY(query->error);
    search->visit += 2;
    search->query = query;
    search->way = way;
    search->with_matrices = with_matrices;
    search->out_of_memory = search->over_limit = false;
    search->open.count = search->crossings.count = search->offers.count = 0;
    search->unexpanded = PATHSHM_NO_NODE;
    search->guide = NULL;
    if (with_matrices)
        include_overlay(search);
    return PATHSHM_OK;
}

static uint32_t judge_region(searcher *search, uint32_t id) {
    const layer *seen = search->query->layer;
    const tree_region *region = &seen->tree.regions[id];
    crossing across = {.id = id, .offers = search->offers.count};
    if (validity_in_view(seen, search->query->options.view, id, &across.writes) != MATRIX_EXACT ||
        region_is_large(&seen->tree, region))
        return OPENED;
    /* Opening is always safe, so it also serves when memory is short. */
    if (!ARRAY_RESERVE(search->offers, across.offers + padded(region->boundary)) ||
        !ARRAY_PUSH(search->crossings, across))
        return OPENED;
    search->offers.count += padded(region->boundary);
    for (size_t at = across.offers; at < search->offers.count; at++)
        search->offers.items[at] = UNREACHED;
    return (uint32_t)search->crossings.count - 1;
}

/* The root is always opened, since it holds the start. */
static uint32_t verdict_on(searcher *search, uint32_t id) {
    verdict *known = &search->verdicts[id];
    if (known->visit != search->visit) {
        uint32_t parent = search->query->layer->tree.regions[id].parent;
        bool inside = verdict_on(search, parent) != OPENED;
        *known = (verdict){search->visit, inside ? INSIDE : judge_region(search, id)};
    }
    return known->crossing;
}

static inline bool improves(const searcher *search, pathshm_node node, uint64_t cost) {
    const label *known = &search->labels[node];
    return known->visit < search->visit || (known->visit == search->visit && cost < known->cost);
}

static void reach_first(searcher *search, pathshm_node node, label reached) {
    uint64_t rest = 0;
    if (search->goal != PATHSHM_NO_NODE) {
        rest = search->way == FORWARD ? lower_bound(&search->query->terrain, node, search->goal)
                                      : lower_bound(&search->query->terrain, search->goal, node);
        rest -= MIN(rest, search->slack);
    }
    if (search->guide) {
        uint64_t by_matrices = spread_cost(search->guide, node);
        if (search->guide->trust == MATRIX_INVALID)
            return;
        rest = MAX(rest, MIN(by_matrices, search->guide->horizon));
    }
    if (reached.cost + rest > search->query->limit) {
        search->over_limit = true;
    } else if (!ARRAY_RESERVE(search->open, search->open.count + 1)) {
        search->out_of_memory = true;
    } else {
        search->labels[node] = reached;
        /* Of equals, the one nearest the goal goes first. */
        waiting item = {reached.cost + rest, (uint32_t)MIN(rest, UINT32_MAX), node};
        frontier_raise(&search->open, search->labels, search->open.count++, item);
    }
}

/* The cost improves on the node's label. */
static inline void reach(searcher *search, pathshm_node node, uint64_t cost, pathshm_node parent,
                         uint32_t via) {
    label *known = &search->labels[node];
    label reached = {cost, parent, via, search->visit, known->heap_at};
    if (known->visit != search->visit) {
        reach_first(search, node, reached);
        return;
    }
    waiting item = search->open.items[known->heap_at];
    item.key -= known->cost - cost;
    *known = reached;
    frontier_raise(&search->open, search->labels, known->heap_at, item);
}

void search_start(searcher *search, pathshm_node from, pathshm_node goal, uint64_t slack) {
    search_include(search, from);
    search->goal = goal;
    search->slack = slack;
    reach(search, from, 0, from, VIA_ARC);
}

void search_guide(searcher *search, pathshm_node goal, uint64_t most) {
    search->guide = &search->query->work->spread;
    spread_begin(search->guide, search->query, goal, BACKWARD, most);
}

/* Marks the boundary nodes to which `line` offers less than this crossing has offered before. */
static void mark_improved(searcher *search, const crossing *across, const uint32_t *line,
                          size_t count, uint64_t cost) {
    memset(search->improved, 0, bit_words(count) * sizeof *search->improved);
    if (cost >= LARGE_COST) {
        for (size_t j = 0; j < count; j++)
            bit_set(search->improved, j);
        return;
    }
    const kernel_ops *kernel = search->query->layer->tree.kernel;
    uint32_t *offers = search->offers.items + across->offers;
    seed here = {0, (uint32_t)cost};
    kernel->mark_less(search->improved, line, here.cost, offers, count);
    kernel->relax(offers, count, line, 0, &here, 1);
}

static void cross(searcher *search, const crossing *across, uint32_t position, pathshm_node node) {
    const region_tree *tree = &search->query->layer->tree;
    const tree_region *region = &tree->regions[across->id];
    uint64_t cost = search->labels[node].cost;
    const uint32_t *line =
        block_line(tree, region, position, search->way, region->boundary, search->line);
    mark_improved(search, across, line, region->boundary, cost);
    FOR_EACH_BIT(j, search->improved, bit_words(region->boundary)) {
        uint32_t step = entry_load(line + j);
        pathshm_node other = region_node(tree, region, region->own + (uint32_t)j);
        if (step < UNREACHED && improves(search, other, cost + step))
            reach(search, other, cost + step, node, across->id);
    }
}

/* Crosses each topmost region under `id` that has `node`, which is in that slot, on its boundary.
 */
static void cross_below(searcher *search, uint32_t id, uint32_t slot, pathshm_node node) {
    const region_tree *tree = &search->query->layer->tree;
    const tree_region *region = &tree->regions[id];
    for (uint32_t c = 0; c < region->children; c++) {
        uint32_t position = positions_in_child(tree, region, c)[slot],
                 child = region->first_child + c;
        if (position == NO_SLOT)
            continue;
        uint32_t across = verdict_on(search, child);
        if (across == OPENED)
            cross_below(search, child, tree->regions[child].own + position, node);
        else
            cross(search, &search->crossings.items[across], position, node);
    }
}

static void expand(searcher *search, pathshm_node node) {
    const region_tree *tree = &search->query->layer->tree;
    uint64_t cost = search->labels[node].cost;
    arc_walk walk;
    for (arcs_begin(&walk, &search->query->terrain, node, search->way); arcs_next(&walk);)
        if (improves(search, walk.node, cost + walk.cost) &&
            (!search->with_matrices || verdict_on(search, home_region(tree, walk.node)) == OPENED))
            reach(search, walk.node, cost + walk.cost, node, VIA_ARC + walk.heading);
    if (search->with_matrices) {
        uint32_t index = graph_index(tree->map, node);
        cross_below(search, tree->home_region[index], tree->home_slot[index], node);
    }
}

/* A node is expanded only when the next is asked for, so the goal never is. */
pathshm_status search_next(searcher *search, pathshm_node *settled) {
    if (search->unexpanded != PATHSHM_NO_NODE) {
        if (!query_spend(search->query))
            return PATHSHM_OVER_BUDGET;
        expand(search, search->unexpanded);
        search->unexpanded = PATHSHM_NO_NODE;
    }
    if (search->out_of_memory)
        return FAIL_MEMORY(search->query->error);
    if (search->open.count) {
        *settled = search->unexpanded = frontier_pop(&search->open, search->labels);
        search->labels[*settled].visit++;
        return PATHSHM_OK;
    }
    return search->over_limit ? PATHSHM_OVER_LIMIT : PATHSHM_UNREACHABLE;
}

bool search_is_sound(const searcher *search) {
    for (size_t i = 0; i < search->crossings.count; i++) {
        const crossing *across = &search->crossings.items[i];
        if (!matrix_unchanged(search->query->layer, across->id, across->writes))
            return false;
    }
    return !search->guide || spread_trust(search->guide) != MATRIX_INVALID;
}

static bool add_hop(const searcher *search, pathshm_node to) {
    const query_context *query = search->query;
    const region_tree *tree = &query->layer->tree;
    workspace *work = query->work;
    const label *hop = &search->labels[to];
    uint64_t cost = hop->cost - search->labels[hop->parent].cost;
    if (hop->via >= VIA_ARC)
        return route_add_arc(&work->route, &query->terrain, node_point(tree->map, to),
                             hop->via - VIA_ARC, cost);
    work->unpacker.count = 0;
    unpacker_push(&work->unpacker, tree, hop->via, region_slot(tree, hop->via, hop->parent),
                  region_slot(tree, hop->via, to), (uint32_t)cost);
    return unpack(&work->unpacker, tree, &query->terrain, &work->route);
}

pathshm_status search_route(searcher *search, pathshm_node to) {
    search->trail.count = 0;
    for (; search->labels[to].parent != to; to = search->labels[to].parent)
        if (!ARRAY_PUSH(search->trail, to))
            return FAIL_MEMORY(search->query->error);
    route_begin(&search->query->work->route, node_point(search->query->terrain.map, to));
    while (search->trail.count)
        if (!add_hop(search, search->trail.items[--search->trail.count]))
            return PATHSHM_CUT;
    return PATHSHM_OK;
}
