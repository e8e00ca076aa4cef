#include "query/lookup/climb.h"

#include "map/bounds.h"
#include "query/lookup/variants.h"

/* Between ends this close, most rows can be ruled out by guessing that the detour is modest. */
enum {
    NEAR_CELLS = 48,
    GUESSED_SLACK_CELLS = 4
};

bool climber_allocate(climber *work, const region_tree *tree) {
    return ladder_allocate(&work->ladders[FORWARD], tree, FORWARD) &&
           ladder_allocate(&work->ladders[BACKWARD], tree, BACKWARD);
}

void climber_free(climber *work) {
    ladder_free(&work->ladders[FORWARD]);
    ladder_free(&work->ladders[BACKWARD]);
}

static inline climbing begin_climbing(const query_context *query) {
    return (climbing){.query = query,
                      .tree = &query->layer->tree,
                      .ladders = query->climber->ladders,
                      .bound = UNREACHED};
}

static uint32_t stand_on_terminals(const region_tree *tree, ladder *rungs, terminals ends) {
    uint32_t id = 0;
    for (size_t i = 0; i < ends.count; i++)
        id = MAX(id, home_region(tree, ends.items[i].node));
    rungs->is_reusable = false;
    rungs->only.node = PATHSHM_NO_NODE;
    rungs->ends = ends;
    rungs->first = tree->regions[id].depth;
    return id;
}

/* Notes both ladders' regions up to the common ancestor, and returns its depth. */
static inline uint32_t find_ancestor(const climbing *job, uint32_t from, uint32_t to) {
    const tree_region *regions = job->tree->regions;
    for (;;) {
        const tree_region *one = &regions[from], *other = &regions[to];
        job->ladders[FORWARD].ids[one->depth] = from;
        job->ladders[BACKWARD].ids[other->depth] = to;
        fetch_record(job->query->layer, from);
        fetch_record(job->query->layer, to);
        if (from == to)
            return one->depth;
        from = one->depth >= other->depth ? one->parent : from;
        to = other->depth >= one->depth ? other->parent : to;
    }
}

/* Whether a sum may have reached UNREACHED although there is a way. A meeting adds an entry and two
 * seeds. Every level in use is relaxed, unless it is the root's. */
static bool may_have_overflowed(const ladder *rungs) {
    uint32_t large = 0;
    for (const level *at = &rungs->levels[rungs->top]; at <= &rungs->levels[rungs->first]; at++) {
        const tree_region *region = at->costs.region;
        large |= at->costs.form & FORM_LARGE;
        for (size_t j = 0; j < region->boundary; j++)
            large |= entry_is_large(at->to_boundary[j]);
        FOR_EACH_BIT(own, at->kept, at->is_seeded ? bit_words(region->own) : 0) {
            large |= at->to_own[own] >= LARGE_COST / 2;
        }
    }
    return large;
}

static inline bool levels_unchanged(const query_context *query, const ladder *rungs) {
    bool unchanged = true;
    for (const level *at = &rungs->levels[rungs->top]; at <= &rungs->levels[rungs->first]; at++)
        unchanged &= matrix_unchanged(query->layer, at->id, at->writes);
    return unchanged;
}

/* Sweeps under `guess` first, unless that is UNREACHED. */
static inline climb_result climb_from(climbing *job, uint32_t from, uint32_t to, uint32_t guess,
                                      meeting *met) {
    const ladder *start = &job->ladders[FORWARD], *goal = &job->ladders[BACKWARD];
    uint32_t depth = find_ancestor(job, from, to);
    *met = (meeting){.cost = UNREACHED, .query = job->query};
    for (job->bound = guess;; job->bound = guess = UNREACHED) {
        variant_for(job->tree)->sweep(job, depth, met);
        if (job->trust == MATRIX_INVALID)
            return CLIMB_UNABLE;
        if (met->cost < UNREACHED || guess == UNREACHED)
            break;
    }
    bool overflowed =
        met->cost == UNREACHED && (may_have_overflowed(start) || may_have_overflowed(goal));
    if (!levels_unchanged(job->query, start) || !levels_unchanged(job->query, goal))
        return CLIMB_TORN;
    met->exact = job->trust == MATRIX_EXACT;
    return overflowed ? CLIMB_UNABLE : met->cost == UNREACHED ? CLIMB_NO_WAY : CLIMB_MET;
}

climb_result climb(query_context *query, pathshm_node from, pathshm_node to, meeting *met) {
    climbing job = begin_climbing(query);
    const graph *map = job.tree->map;
    uint32_t start = stand_on_node(job.tree, &job.ladders[FORWARD], from, 0);
    uint32_t goal = stand_on_node(job.tree, &job.ladders[BACKWARD], to, 0), guess = UNREACHED;
    if (is_planar(map)) {
        for (unsigned way = FORWARD; way <= BACKWARD; way++) {
            const ladder *other = &job.ladders[reversed(way)];
            job.other_end[way] =
                (aim){metric_of(map), other->place,
                      entry_of_cost(shortcut_bound(&query->terrain, other->only.node, way))};
        }
        uint32_t apart =
            metric_cost(metric_of(map), job.ladders[FORWARD].place, job.ladders[BACKWARD].place);
        if (apart < NEAR_CELLS * GRID_UNIT) {
            uint32_t ground = MAX(ground_at(&query->terrain, from), ground_at(&query->terrain, to));
            guess = (apart * 3 / 2 + GUESSED_SLACK_CELLS * GRID_UNIT) * ground;
        }
    }
    return climb_from(&job, start, goal, guess, met);
}

climb_result climb_between(query_context *query, terminals starts, terminals goals, meeting *met) {
    climbing job = begin_climbing(query);
    return climb_from(&job, stand_on_terminals(job.tree, &job.ladders[FORWARD], starts),
                      stand_on_terminals(job.tree, &job.ladders[BACKWARD], goals), UNREACHED, met);
}

bool climb_trace_between(const meeting *met, unpacker *pieces, size_t chosen[2]) {
    const query_context *query = met->query;
    const ladder *start = &query->climber->ladders[FORWARD], *goal = start + BACKWARD;
    const lookup_variant *variant = variant_for(&query->layer->tree);
    pieces->count = chosen[FORWARD] = chosen[BACKWARD] = 0;
    if (met->slot == NO_SLOT)
        return unpacker_add(pieces, line_piece(goal->place, met->cost));
    uint32_t rest = goal->levels[met->depth].to_own[met->slot];
    return rest <= met->cost &&
           variant->trace(query, goal, met->depth, met->slot, rest, pieces, &chosen[BACKWARD]) &&
           variant->trace(query, start, met->depth, met->slot, met->cost - rest, pieces,
                          &chosen[FORWARD]);
}

bool climb_trace(const region_tree *tree, const meeting *met, unpacker *pieces) {
    size_t chosen[2];
    (void)tree;
    return climb_trace_between(met, pieces, chosen);
}

const uint32_t *climb_end(query_context *query, pathshm_node node, direction way, uint32_t id) {
    climbing job = begin_climbing(query);
    const tree_region *regions = job.tree->regions;
    ladder *rungs = &job.ladders[way];
    for (uint32_t at = stand_on_node(job.tree, rungs, node, id); at != regions[id].parent;
         at = regions[at].parent)
        rungs->ids[regions[at].depth] = at;
    variant_for(job.tree)->ascend(&job, rungs, regions[id].depth);
    bool sound = job.trust == MATRIX_EXACT && !may_have_overflowed(rungs);
    return sound ? rungs->levels[rungs->top].to_boundary : NULL;
}

bool climb_end_unchanged(const query_context *query, direction way) {
    return levels_unchanged(query, &query->climber->ladders[way]);
}

bool climb_end_trace(const query_context *query, direction way, uint32_t position,
                     unpacker *pieces) {
    const ladder *rungs = &query->climber->ladders[way];
    const level *top = &rungs->levels[rungs->top];
    size_t chosen;
    return variant_for(&query->layer->tree)
        ->trace(query, rungs, rungs->top, top->costs.region->own + position,
                top->to_boundary[position], pieces, &chosen);
}
