#include "query/search/search.h"

#include "base/status.h"

enum {
    PAGE_LABELS = 32
};

void searcher_free(searcher *search) {
    free(search->pages);
    free(search->used_pages.items);
    free(search->trail.items);
    free(search->labels.items);
    free(search->open.items);
    node_table_free(&search->goals);
    *search = (searcher){0};
}

pathshm_status search_begin(searcher *search, query_context *query, direction way, bearing toward) {
    size_t pages = query->terrain.map->facts.node_count / PAGE_LABELS + 1;
    if (!search->pages && !(search->pages = calloc(pages, sizeof *search->pages)))
        return FAIL_MEMORY(query->error);
    while (search->used_pages.count)
        search->pages[search->used_pages.items[--search->used_pages.count]] = 0;
    search->labels.count = search->open.count = 0;
    search->query = query;
    search->way = way;
    search->toward = toward;
    search->out_of_memory = search->over_limit = false;
    search->unexpanded = PATHSHM_NO_NODE;
    return PATHSHM_OK;
}

static inline label *find_label(const searcher *search, uint32_t index) {
    uint32_t end = search->pages[index / PAGE_LABELS];
    return end ? &search->labels.items[end - PAGE_LABELS + index % PAGE_LABELS] : NULL;
}

static inline label *label_of(const searcher *search, pathshm_node node) {
    return find_label(search, graph_index(search->query->terrain.map, node));
}

static label *add_page(searcher *search, uint32_t index) {
    size_t end = search->labels.count + PAGE_LABELS;
    if (!ARRAY_RESERVE(search->labels, end) || !ARRAY_PUSH(search->used_pages, index / PAGE_LABELS))
        return NULL;
    while (search->labels.count < end)
        search->labels.items[search->labels.count++] = (label){.cost = NO_PATH};
    search->pages[index / PAGE_LABELS] = (uint32_t)end;
    return find_label(search, index);
}

static inline void reach(searcher *search, pathshm_node node, label offered) {
    const query_context *query = search->query;
    uint32_t index = graph_index(query->terrain.map, node);
    label *known = find_label(search, index);
    /* An edit can make a settled node cheaper. Keeping it keeps the parents a tree. */
    if (known && (known->cost <= offered.cost || known->settled))
        return;
    uint64_t rest = bearing_bound(&query->terrain, search->toward, node);
    /* Of equals, the one nearest the goal goes first. */
    waiting item = {offered.cost + rest, (uint32_t)MIN(rest, UINT32_MAX), node};
    if (item.key > query->limit)
        search->over_limit = true;
    else if ((known || (known = add_page(search, index))) && frontier_add(&search->open, item))
        *known = offered;
    else
        search->out_of_memory = true;
}

void search_start(searcher *search, pathshm_node from, uint64_t cost) {
    reach(search, from, (label){cost, from, JUMP, false});
}

static void expand(searcher *search, pathshm_node node) {
    uint64_t cost = label_of(search, node)->cost;
    arc_walk walk;
    for (arcs_begin(&walk, &search->query->terrain, node, search->way); arcs_next(&walk);)
        reach(search, walk.node, (label){cost + walk.cost, node, (uint8_t)walk.heading, false});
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
    while (search->open.count) {
        waiting next = frontier_pop(&search->open);
        label *known = label_of(search, next.item);
        if (known->settled)
            continue;
        known->settled = true;
        search->key = next.key;
        *settled = search->unexpanded = next.item;
        return PATHSHM_OK;
    }
    return search->over_limit ? PATHSHM_OVER_LIMIT : PATHSHM_UNREACHABLE;
}

const label *search_label(const searcher *search, pathshm_node node) {
    const label *known = label_of(search, node);
    return known && known->settled ? known : NULL;
}

pathshm_status search_route(searcher *search, pathshm_node to) {
    const query_context *query = search->query;
    search->trail.count = 0;
    for (; label_of(search, to)->parent != to; to = label_of(search, to)->parent)
        if (!ARRAY_PUSH(search->trail, to))
            return FAIL_MEMORY(query->error);
    route_begin(query->route, node_point(query->terrain.map, to));
    query->route->cost = label_of(search, to)->cost;
    /* The parents are a tree, so the route has room. */
    while (search->trail.count) {
        to = search->trail.items[--search->trail.count];
        const label *hop = label_of(search, to);
        route_add_arc(query->route, &query->terrain, node_point(query->terrain.map, to),
                      hop->heading, hop->cost - query->route->cost);
    }
    return PATHSHM_OK;
}

static bool list_goals(searcher *search, terminals goals) {
    node_table_clear(&search->goals);
    for (uint32_t i = 0; i < goals.count; i++) {
        uint32_t *known = node_table_at(&search->goals, goals.items[i].node);
        if (!known)
            return false;
        if (!*known || goals.items[i].cost < goals.items[*known - 1].cost)
            *known = i + 1;
    }
    return true;
}

pathshm_status search_request(searcher *search, query_context *query, route_request *asked) {
    TRY(search_begin(search, query, FORWARD, asked->toward));
    if (!list_goals(search, asked->goals))
        return FAIL_MEMORY(query->error);
    for (size_t i = 0; i < asked->starts.count; i++)
        search_start(search, asked->starts.items[i].node, asked->starts.items[i].cost);
    standing best = standing_at_first(query);
    pathshm_status status;
    for (pathshm_node node; (status = search_next(search, &node)) == PATHSHM_OK;) {
        uint32_t goal = node_table_get(&search->goals, node);
        if (goal)
            standing_offer(&best, asked, goal - 1,
                           label_of(search, node)->cost + asked->goals.items[goal - 1].cost);
        if (search->key >= best.bound)
            break;
    }
    if (status < 0 || status == PATHSHM_OVER_BUDGET)
        return status;
    if (best.cost == NO_PATH)
        return best.over_limit ? PATHSHM_OVER_LIMIT : status;
    asked->reached = best.goal;
    if (asked->want_route)
        TRY(search_route(search, asked->goals.items[best.goal].node));
    query->route->cost = best.cost;
    return PATHSHM_OK;
}
