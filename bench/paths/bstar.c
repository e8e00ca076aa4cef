/* `bstar`: B* beside A* and the exact query, in the four scenes of Zhao's article and on a map. */
#include "../common/measure.h"
#include "../common/run.h"
#include "../common/workload.h"

#include <math.h>
#include <stdlib.h>

/* The article gives no sizes. Here the start and the goal are in no one row or diagonal, and the
 * walls stand between them. */
enum {
    SIDE = 100,
    START_X = 10,
    START_Y = 42,
    GOAL_X = 70,
    GOAL_Y = 50,
    WALL_X = 40,
    WALL_LENGTH = 50,
    RING_RADIUS = 20,
    GAP = 5
};

#define LESSONS 8     /* trips that B* makes before it counts as having learnt */
#define PASS_S 0.01   /* the least time for which a scene's trip is repeated */
#define MEMORY_ROOM 4 /* trips that the memory has room for, per trip made */

static void draw_nothing(grid *map) {
    (void)map;
}

static void draw_wall(grid *map) {
    grid_fill(map, (box){WALL_X, (SIDE - WALL_LENGTH) / 2, 1, WALL_LENGTH}, CELL_WALL);
}

static void draw_sealed_ring(grid *map) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (fabs(hypot(x - GOAL_X, y - GOAL_Y) - RING_RADIUS) < 1)
                grid_fill(map, (box){x, y, 1, 1}, CELL_WALL);
}

/* Its gap faces away from the start. */
static void draw_ring(grid *map) {
    draw_sealed_ring(map);
    grid_fill(map, (box){GOAL_X, GOAL_Y - GAP / 2, SIDE, GAP}, CELL_OPEN);
}

typedef struct scene {
    const char *name;
    void (*draw)(grid *map);
    unsigned article_plain, article_tuned; /* the speed-ups that the article reports */
} scene;

static const scene scenes[] = {{"open ground", draw_nothing, 44, 7},
                               {"straight wall", draw_wall, 28, 20},
                               {"ring", draw_ring, 132, 134},
                               {"sealed goal", draw_sealed_ring, 581, 630}};

typedef double timer(const workload *work, const finder *seeker, unsigned passes);

/* A scene's trip can take little longer than reading the clock, so many are timed together. */
static double time_repeated(const workload *work, const finder *seeker, unsigned passes) {
    const grid *map = &work->place->map;
    double cost = find_checked(map, seeker, work->trips).cost, best_us = INFINITY;
    for (size_t repeats = 1; passes > 0;) {
        double start = now_s();
        for (size_t i = 0; i < repeats; i++) {
            answer given = finder_find(seeker, work->trips);
            if (given.cost != cost)
                check_answer(map, seeker, work->trips, &given);
        }
        double pass_us = us_since(start);
        if (pass_us < PASS_S * 1e6) {
            repeats *= 2;
            continue;
        }
        best_us = fmin(best_us, pass_us / (double)repeats);
        passes--;
    }
    return best_us;
}

static double time_each(const workload *work, const finder *seeker, unsigned passes) {
    return time_rows(work, seeker, passes, NULL).mean;
}

/* Makes each trip `lessons` times, and sums up the last costs over the shortest. */
static summary stretch(const workload *work, const finder *bstar, unsigned lessons) {
    double *ratios = allocate(work->count, sizeof *ratios);
    size_t count = 0;
    for (const trip *journey = work->trips; journey < work->trips + work->count; journey++) {
        double cost = INFINITY;
        for (unsigned lesson = 0; lesson < lessons; lesson++) {
            double before = cost;
            cost = find_checked(&work->place->map, bstar, journey).cost;
            if (cost > before && !same_cost(cost, before))
                note_wrong("a repeated B* trip grew from %.7g to %.7g", before, cost);
        }
        if (journey->cost > 0)
            ratios[count++] = cost / journey->cost;
    }
    summary result = summarise(ratios, count);
    free(ratios);
    return result;
}

static void report_learning(const workload *work, timer *time, unsigned passes, json_t *report) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.mode = PATHSHM_BSTAR;
    options.memory = pathshm_memory_create(MEMORY_ROOM * work->count);
    if (!options.memory)
        fail("out of memory for what B* learns");
    finder learner = path_finder(work->place->cache, &options);
    summary length = stretch(work, &learner, LESSONS);
    report_figure(report, "learnt_length", length.mean);
    report_figure(report, "learnt_length_p99", length.p99);
    report_figure(report, "learnt_us", time(work, &learner, passes));
    finder_destroy(&learner);
    pathshm_memory_destroy(options.memory);
}

static void compare(const workload *work, timer *time, unsigned passes, unsigned astar_passes,
                    json_t *report) {
    const site *place = work->place;
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    options.mode = PATHSHM_BSTAR;
    finder bstar = path_finder(place->cache, &options), plain = plain_astar(&place->map);
    double bstar_us = INFINITY, plain_us = INFINITY, tuned_us = INFINITY;
    /* By turns, so that a slow spell of the machine hits all three. */
    for (unsigned pass = 0; pass < passes; pass++) {
        bstar_us = fmin(bstar_us, time(work, &bstar, 1));
        if (pass < astar_passes) {
            plain_us = fmin(plain_us, time(work, &plain, 1));
            tuned_us = fmin(tuned_us, time(work, &place->oracle, 1));
        }
    }
    report_figure(report, "bstar_us", bstar_us);
    report_figure(report, "exact_us", time(work, &place->paths, passes));
    report_figure(report, "plain_astar_us", plain_us);
    report_figure(report, "tuned_astar_us", tuned_us);
    report_figure(report, "plain_over_bstar", plain_us / bstar_us);
    report_figure(report, "tuned_over_bstar", tuned_us / bstar_us);
    summary length = stretch(work, &bstar, 1);
    report_figure(report, "length", length.mean);
    report_figure(report, "length_p99", length.p99);
    report_learning(work, time, passes, report);
    finder_destroy(&bstar);
    finder_destroy(&plain);
}

static void report_scene(const settings *chosen, const scene *picture, json_t *row) {
    grid map = grid_create(SIDE, SIDE, CELL_OPEN);
    picture->draw(&map);
    site *place = site_from_grid(map, &chosen->build);
    trip journey =
        site_trip(place, grid_node(&map, START_X, START_Y), grid_node(&map, GOAL_X, GOAL_Y));
    workload work = {.place = place, .trips = &journey, .count = 1};
    report_text(row, "scene", picture->name);
    compare(&work, time_repeated, chosen->passes, chosen->passes, row);
    report_count(row, "article_plain_over_bstar", picture->article_plain);
    report_count(row, "article_tuned_over_bstar", picture->article_tuned);
    site_destroy(place);
}

void bstar_command(const settings *chosen, json_t *report) {
    workload work = workload_open(chosen, report);
    compare(&work, time_each, chosen->passes, 1, report);
    workload_close(&work);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        report_scene(chosen, &scenes[i], report_row(report, "scenes"));
}
