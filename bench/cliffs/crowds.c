/* Calls that answer many questions, each beside a loop of single queries that answers the same. */
#include "../common/run.h"
#include "parts.h"

#include <pathshm_pairs.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 40,
    MOST_ASKED = 256,
    FEW_TARGETS = 8,
    MANY_TARGETS = 128,
    AGENTS = 100
};

typedef struct question {
    survey *run;
    pathshm_options options;
    pathshm_node hub, ends[MOST_ASKED], others[MOST_ASKED];
    size_t count;
    pathshm_reached *field; /* room for every node */
} question;

/* Gives a sum of the costs that it found, which its rival must match. */
typedef double answerer(question *asked);

static double cost_between(const question *asked, pathshm_node from, pathshm_node to) {
    double cost = PATHSHM_NO_COST;
    must(asked->run->cache, pathshm_distance(asked->run->cache, from, to, &asked->options, &cost));
    return cost;
}

static double sum_of(const double *costs, size_t count) {
    double sum = 0;
    while (count)
        sum += costs[--count];
    return sum;
}

static double distances_at_once(question *asked) {
    double costs[MOST_ASKED];
    must(asked->run->cache, pathshm_distances(asked->run->cache, asked->hub, asked->ends,
                                              asked->count, &asked->options, costs));
    return sum_of(costs, asked->count);
}

static double distances_in_a_loop(question *asked) {
    double sum = 0;
    for (size_t i = 0; i < asked->count; i++)
        sum += cost_between(asked, asked->hub, asked->ends[i]);
    return sum;
}

static double nearest_at_once(question *asked) {
    survey *run = asked->run;
    pathshm_result found;
    pathshm_status status =
        pathshm_nearest(run->cache, asked->hub, asked->ends, asked->count, &asked->options,
                        run->path, run->place->info.nodes, &found);
    must(run->cache, status);
    return status == PATHSHM_OK ? found.cost : NO_PATH;
}

static double nearest_in_a_loop(question *asked) {
    double least = PATHSHM_NO_LIMIT;
    size_t best = 0;
    for (size_t i = 0; i < asked->count; i++) {
        double cost = cost_between(asked, asked->hub, asked->ends[i]);
        if (cost != PATHSHM_NO_COST && cost < least) {
            least = cost;
            best = i;
        }
    }
    return find_path(asked->run, asked->hub, asked->ends[best], &asked->options).cost;
}

static double pairs_at_once(question *asked) {
    pathshm_pair pairs[MOST_ASKED];
    double costs[MOST_ASKED];
    for (size_t i = 0; i < asked->count; i++)
        pairs[i] = (pathshm_pair){asked->ends[i], asked->others[i]};
    must(asked->run->cache, pathshm_pair_distances(asked->run->cache, pairs, asked->count,
                                                   &asked->options, costs, NULL));
    return sum_of(costs, asked->count);
}

static double pairs_in_a_loop(question *asked) {
    double sum = 0;
    for (size_t i = 0; i < asked->count; i++)
        sum += cost_between(asked, asked->ends[i], asked->others[i]);
    return sum;
}

static double crowd_by_field(question *asked) {
    const site *place = asked->run->place;
    pathshm_options toward = asked->options;
    toward.flags = PATHSHM_TOWARD_SOURCE;
    size_t count;
    must(place->cache,
         pathshm_flood(place->cache, asked->hub, &toward, asked->field, place->info.nodes, &count));
    double *costs = allocate(grid_size(&place->map), sizeof *costs), sum = 0;
    for (size_t i = 0; i < count; i++)
        costs[asked->field[i].node] = asked->field[i].cost - NO_PATH;
    for (size_t i = 0; i < asked->count; i++)
        sum += costs[asked->ends[i]] + NO_PATH;
    free(costs);
    return sum;
}

static double crowd_by_paths(question *asked) {
    double sum = 0;
    for (size_t i = 0; i < asked->count; i++)
        sum += find_path(asked->run, asked->ends[i], asked->hub, &asked->options).cost;
    return sum;
}

typedef enum weather {
    SETTLED,
    ONE_UNIT,
    ONE_BLOCK,
    OPENED_CELL
} weather;

static const char *const weather_names[] = {"", ", one unit avoided", ", one block unrepaired",
                                            ", one unblock unrepaired"};

/* Returns a cell early on the way from the hub to the first end. */
static pathshm_node draw_question(question *asked) {
    survey *run = asked->run;
    asked->hub = site_random_cell(run->place, &run->work.random);
    for (size_t i = 0; i < asked->count; i++) {
        asked->ends[i] = site_random_cell(run->place, &run->work.random);
        asked->others[i] = site_random_cell(run->place, &run->work.random);
    }
    size_t length = find_path(run, asked->hub, asked->ends[0], NULL).length;
    return length > 1 ? run->path[1 + (length - 1) / 8] : asked->others[0];
}

/* Whichever goes second finds the matrices in the processor's caches, so they take turns. */
static void report_contest(question *asked, const char *kind, size_t count, weather state,
                           answerer *at_once, answerer *in_a_loop) {
    survey *run = asked->run;
    answerer *const rivals[] = {at_once, in_a_loop};
    laps times[2] = {{0}};
    char name[80];
    snprintf(name, sizeof name, "%s %zu%s", kind, asked->count = count, weather_names[state]);
    for (size_t round = 0; round < ROUNDS; round++) {
        pathshm_edit cell = {.node = draw_question(asked)};
        asked->options.avoid = &cell.node;
        asked->options.avoid_count = state == ONE_UNIT;
        if (state >= ONE_BLOCK)
            edit_as(run, &cell, 1, PATHSHM_BLOCK, state == OPENED_CELL);
        if (state == OPENED_CELL)
            edit_as(run, &cell, 1, PATHSHM_UNBLOCK, false);
        double sums[2];
        for (size_t turn = round; turn < round + 2; turn++) {
            double start = now_s();
            sums[turn % 2] = rivals[turn % 2](asked);
            laps_add(&times[turn % 2], start);
        }
        if (!same_cost(sums[0] + (double)count, sums[1] + (double)count))
            note_wrong("%s gave %.7g, and the loop %.7g", name, sums[0], sums[1]);
        if (state >= ONE_BLOCK)
            edit_as(run, &cell, 1, PATHSHM_UNBLOCK, true);
    }
    asked->options.avoid = NULL;
    summary call = laps_summary(&times[0]), loop = laps_summary(&times[1]);
    json_t *row = report_row(run->report, "many");
    report_text(row, "name", name);
    report_figure(row, "call_us", call.mean);
    report_figure(row, "call_p99_us", call.p99);
    report_figure(row, "loop_us", loop.mean);
    report_figure(row, "loop_p99_us", loop.p99);
    report_figure(row, "gain", loop.mean / call.mean);
}

void report_crowds(survey *run) {
    question asked = {.run = run,
                      .options = PATHSHM_OPTIONS_INIT,
                      .field = allocate(run->place->info.nodes, sizeof *asked.field)};
    for (weather state = SETTLED; state <= OPENED_CELL; state++) {
        report_contest(&asked, "distances", FEW_TARGETS, state, distances_at_once,
                       distances_in_a_loop);
        report_contest(&asked, "distances", MANY_TARGETS, state, distances_at_once,
                       distances_in_a_loop);
        report_contest(&asked, "nearest", FEW_TARGETS, state, nearest_at_once, nearest_in_a_loop);
    }
    report_contest(&asked, "flow field for", AGENTS, SETTLED, crowd_by_field, crowd_by_paths);
    if (!run->is_first_release)
        report_contest(&asked, "pairs", MOST_ASKED, SETTLED, pairs_at_once, pairs_in_a_loop);
    free(asked.field);
}
