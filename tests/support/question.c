#include "support/question.h"

#include <pathshm_pairs.h>
#include <stdio.h>

const char *const question_names[QUESTION_KINDS] = {
    "path",    "distance", "next_step", "pair_steps", "pair_paths", "pair_distances", "distances",
    "nearest", "flood",    "max_cost",  "partial",    "range",      "repeatable",     "bstar"};

/* ---- Drawing and asking */

/* These are judged from the goal's side. */
static bool asks_for_steps(question_kind kind) {
    return kind == ASK_NEXT_STEP || kind == ASK_PAIR_STEPS;
}

static question_kind draw_kind(const question *asked, const world *model, rng *random) {
    /* Of 64: those that cost many times a path are rare. */
    static const uint8_t shares[QUESTION_KINDS] = {17, 18, 3, 1, 2, 4, 2, 2, 1, 3, 3, 3, 2, 3};
    question_kind kind = ASK_PATH;
    for (uint32_t drawn = rng_below(random, 64); drawn >= shares[kind]; kind++)
        drawn -= shares[kind];
    bool unsuited = asks_for_steps(kind) ? !asked->reversible : kind == ASK_BSTAR && !model->width;
    return unsuited ? ASK_PATH : kind;
}

/* One in four is near the source, and one in eight may be a wall. */
static pathshm_node draw_goal(const question *asked, const world *model, rng *random) {
    uint32_t drawn = rng_below(random, 8);
    pathshm_node goal = drawn == 0 ? rng_below(random, model->count) : PATHSHM_NO_NODE;
    if (drawn == 1 || drawn == 2) {
        goal = asked->source + rng_below(random, 13) - 6;
        goal += (rng_below(random, 13) - 6) * model->width;
    }
    return goal < model->count ? goal : world_random_node(model, random);
}

void question_draw(question *asked, const world *model, rng *random) {
    question_kind kind = asked->kind = draw_kind(asked, model, random);
    pathshm_options *options = &asked->options;
    *options = asked->lens;
    options->flags |= kind == ASK_PARTIAL      ? PATHSHM_ALLOW_PARTIAL
                      : kind == ASK_REPEATABLE ? PATHSHM_REPEATABLE
                                               : 0;
    options->mode = kind == ASK_BSTAR ? PATHSHM_BSTAR : PATHSHM_EXACT;
    /* The fractions keep clear of ties. */
    if (kind == ASK_RANGE)
        options->range = 0.7 + rng_below(random, 4);
    if (kind == ASK_FLOOD || kind == ASK_LIMITED)
        options->max_cost = 0.3 + rng_below(random, kind == ASK_FLOOD ? 8 : 60);
    bool turns = kind <= ASK_PAIR_DISTANCES || kind == ASK_LIMITED || kind == ASK_BSTAR;
    asked->backward = asks_for_steps(kind) || (turns && asked->reversible && rng_below(random, 2));
    bool many = kind >= ASK_PAIR_STEPS && kind <= ASK_NEAREST;
    asked->count = many ? 2 + rng_below(random, MOST_GOALS - 1) : 1;
    for (size_t i = 0; i < asked->count; i++)
        asked->goals[i] = draw_goal(asked, model, random);
}

static pathshm_pair pair_of(const question *asked, size_t goal) {
    return asked->backward ? (pathshm_pair){asked->goals[goal], asked->source}
                           : (pathshm_pair){asked->source, asked->goals[goal]};
}

static pathshm_status call(question *asked, pathshm *cache) {
    const pathshm_options *options = &asked->options;
    pathshm_pair pairs[MOST_GOALS] = {{0}};
    for (size_t i = 0; i < asked->count; i++)
        pairs[i] = pair_of(asked, i);
    switch (asked->kind) {
    case ASK_DISTANCE:
        return pathshm_distance(cache, pairs->from, pairs->to, options, &asked->results->cost);
    case ASK_NEXT_STEP:
        return pathshm_next_step(cache, pairs->from, pairs->to, options, asked->path);
    case ASK_PAIR_STEPS:
        return pathshm_pair_next_steps(cache, pairs, asked->count, options, asked->path,
                                       asked->statuses);
    case ASK_PAIR_PATHS:
        return pathshm_pair_paths(cache, pairs, asked->count, options, asked->path, LONGEST_ANSWER,
                                  asked->results, asked->statuses);
    case ASK_PAIR_DISTANCES:
        return pathshm_pair_distances(cache, pairs, asked->count, options, asked->costs,
                                      asked->statuses);
    case ASK_DISTANCES:
        return pathshm_distances(cache, asked->source, asked->goals, asked->count, options,
                                 asked->costs);
    case ASK_NEAREST:
        return pathshm_nearest(cache, asked->source, asked->goals, asked->count, options,
                               asked->path, LONGEST_ANSWER, asked->results);
    case ASK_FLOOD:
        return pathshm_flood(cache, asked->source, options, asked->reached, FLOOD_ROOM,
                             &asked->reached_count);
    default:
        return pathshm_path(cache, pairs->from, pairs->to, options, asked->path, LONGEST_ANSWER,
                            asked->results);
    }
}

void question_ask(question *asked, pathshm *cache) {
    *asked->results = (pathshm_result){0};
    memset(asked->costs, 0, sizeof asked->costs);
    asked->status = call(asked, cache);
}

/* ---- Judging. Each judge may change `*made` to the trip that is at fault. */

static trip trip_to(const question *asked, size_t goal, pathshm_status status, double cost) {
    pathshm_pair pair = pair_of(asked, goal);
    return (trip){.from = pair.from, .to = pair.to, .status = status, .cost = cost};
}

static const char *next_step_fault(const span *maps, const trip *made, pathshm_node next) {
    if (made->status != PATHSHM_OK)
        return trip_fault(maps, *made);
    if (made->from == made->to)
        return next == made->to ? trip_fault(maps, *made) : "it steps off the goal";
    double step = world_step(&maps->open, made->from, next);
    return isfinite(step) && cost_is_at_most(step + maps->least[next], maps->most[made->from])
               ? NULL
               : "the step is off every shortest path";
}

static const char *pairs_fault(const question *asked, const span *maps, trip *made) {
    const char *fault = NULL;
    for (size_t i = 0, used = 0; i < asked->count && !fault; i++) {
        bool with_path = asked->kind == ASK_PAIR_PATHS && asked->statuses[i] == PATHSHM_OK;
        *made = trip_to(asked, i, asked->statuses[i],
                        with_path ? asked->results[i].cost : asked->costs[i]);
        made->path = asked->path + used;
        used += made->length = with_path ? asked->results[i].length : 0;
        fault = asked->kind == ASK_PAIR_STEPS ? next_step_fault(maps, made, asked->path[i])
                                              : trip_fault(maps, *made);
    }
    return fault;
}

static const char *distances_fault(const question *asked, const span *maps, trip *made) {
    const char *fault = NULL;
    for (size_t i = 0; i < asked->count && !fault; i++) {
        *made = trip_to(asked, i, PATHSHM_OK, asked->costs[i]);
        fault = made->cost != PATHSHM_NO_COST    ? trip_fault(maps, *made)
                : isfinite(maps->most[made->to]) ? "a target has no cost"
                                                 : NULL;
    }
    return fault;
}

/* Of the nodes at which a path may end: the least that one surely costs, and whether one is surely
 * open. */
typedef struct ends {
    double most;
    bool one_is_open;
} ends;

static void add_end(ends *all, const span *maps, pathshm_node node) {
    all->most = fmin(all->most, maps->most[node]);
    all->one_is_open |= world_is_open(&maps->closed, node);
}

static const char *choice_fault(const span *maps, const trip *made, ends all) {
    if (made->status == PATHSHM_GOAL_BLOCKED)
        return all.one_is_open ? "one end was never blocked" : NULL;
    if (made->status == PATHSHM_UNREACHABLE)
        return isfinite(all.most) ? "one end was always reachable" : NULL;
    if (made->status == PATHSHM_OK && !cost_is_at_most(made->cost, all.most))
        return "another end was always cheaper";
    return trip_fault(maps, *made);
}

static const char *nearest_fault(const question *asked, const span *maps, trip *made) {
    ends all = {INFINITY, false};
    for (size_t i = 0; i < asked->count; i++)
        add_end(&all, maps, asked->goals[i]);
    if (made->status == PATHSHM_OK && asked->results->target >= asked->count)
        return "there is no such target";
    made->to = asked->goals[made->status == PATHSHM_OK ? asked->results->target : 0];
    return choice_fault(maps, made, all);
}

/* The ends whose squared distance from the goal is no more than `reach`. */
static ends ends_around(const span *maps, pathshm_node goal, double reach) {
    const world *model = &maps->open;
    ends all = {INFINITY, false};
    /* Rows of hexagons are nearer than 1, and shifted. */
    double radius = sqrt(fmax(reach, 0));
    long width = model->width, side = width ? (long)(model->hex ? 1.16 * radius + 1 : radius) : 0;
    for (long row = -side; row <= side; row++) {
        long first = width ? goal + row * width - side : 0;
        for (long node = first; node <= (width ? first + 2 * side : model->count); node++)
            if (node >= 0 && node < model->count &&
                world_squared_apart(model, (pathshm_node)node, goal) <= reach)
                add_end(&all, maps, (pathshm_node)node);
    }
    return all;
}

static const char *range_fault(const question *asked, const span *maps, trip *made) {
    double reach = asked->options.range * asked->options.range;
    made->to = made->status == PATHSHM_OK ? asked->results->end : made->to;
    if (world_squared_apart(&maps->open, made->to, *asked->goals) > reach)
        return "the end is out of range";
    return choice_fault(maps, made, ends_around(maps, *asked->goals, reach));
}

static const char *partial_fault(const question *asked, const span *maps, trip *made) {
    if (made->status == PATHSHM_GOAL_BLOCKED || made->status == PATHSHM_UNREACHABLE)
        return "there is no partial path";
    if (made->status != PATHSHM_PARTIAL)
        return trip_fault(maps, *made);
    made->to = asked->results->end;
    made->status = PATHSHM_OK;
    double reach = world_squared_apart(&maps->open, made->to, *asked->goals);
    if (isfinite(maps->most[*asked->goals]) ||
        isfinite(ends_around(maps, *asked->goals, reach - 1e-6).most))
        return "a nearer end was always reachable";
    return choice_fault(maps, made, ends_around(maps, *asked->goals, reach));
}

static const char *limited_fault(const question *asked, const span *maps, const trip *made) {
    double limit = asked->options.max_cost;
    if (made->status == PATHSHM_OVER_LIMIT)
        return cost_is_at_most(limit, maps->most[*asked->goals]) ? NULL : "it was within the limit";
    return made->status != PATHSHM_OK || cost_is_at_most(made->cost, limit)
               ? trip_fault(maps, *made)
               : "it is over the limit";
}

static const char *flood_fault(const question *asked, const span *maps, trip *made) {
    double limit = asked->options.max_cost;
    size_t missing = 0;
    for (pathshm_node node = 0; node < maps->open.count; node++)
        missing += maps->most[node] <= limit;
    for (const pathshm_reached *next = asked->reached; next < asked->reached + asked->reached_count;
         next++) {
        made->to = next->node;
        made->cost = next->cost;
        if (trip_fault(maps, *made) || !cost_is_at_most(next->cost, limit))
            return "a node's cost is out of bounds";
        missing -= maps->most[next->node] <= limit;
    }
    return missing ? "a node is missing, or comes twice" : NULL;
}

static const char *judge(const question *asked, const span *maps, trip *made) {
    bool succeeded = asked->status == PATHSHM_OK;
    switch (asked->kind) {
    case ASK_NEXT_STEP:
        return next_step_fault(maps, made, *asked->path);
    case ASK_PAIR_STEPS:
    case ASK_PAIR_PATHS:
    case ASK_PAIR_DISTANCES:
        return succeeded ? pairs_fault(asked, maps, made) : "the call failed";
    case ASK_DISTANCES:
        return succeeded ? distances_fault(asked, maps, made) : trip_fault(maps, *made);
    case ASK_FLOOD:
        return succeeded ? flood_fault(asked, maps, made) : trip_fault(maps, *made);
    case ASK_NEAREST:
        return nearest_fault(asked, maps, made);
    case ASK_LIMITED:
        return limited_fault(asked, maps, made);
    case ASK_PARTIAL:
        return partial_fault(asked, maps, made);
    case ASK_RANGE:
        return range_fault(asked, maps, made);
    default:
        return trip_fault(maps, *made);
    }
}

const char *question_blame(const question *asked, span *maps, trip made, const char *fault) {
    if (!fault)
        return NULL;
    const pathshm_options *lens = &asked->lens;
    char detail[200];
    snprintf(detail, sizeof detail, "%s (%s for %u by %s; profile %s, named view %s%s%s)", fault,
             question_names[asked->kind], *asked->goals,
             pathshm_source_name(asked->results->source), lens->profile ? lens->profile : "none",
             lens->named_view ? lens->named_view : "none", lens->view ? ", a private view" : "",
             lens->avoid_count ? ", nodes to avoid" : "");
    return span_blame(maps, made, detail);
}

const char *question_fault(const question *asked, span *maps) {
    trip made = trip_to(asked, 0, asked->status, asked->results->cost);
    made.path = asked->path;
    made.length = asked->results->length;
    made.may_detour = asked->kind == ASK_BSTAR;
    span_search(maps, asked->source);
    const char *fault = judge(asked, maps, &made);
    return question_blame(asked, maps, made, fault);
}
