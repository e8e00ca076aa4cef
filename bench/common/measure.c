#include "measure.h"

#include "run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double now_s(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double us_since(double start_s) {
    return (now_s() - start_s) * 1e6;
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

summary summarise(const double *values, size_t count) {
    if (count == 0)
        return (summary){NAN, NAN, NAN};
    double *sorted = allocate(count, sizeof *sorted), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sorted[i] = values[i];
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    summary result = {sum / (double)count, sorted[count / 2], sorted[count * 99 / 100]};
    free(sorted);
    return result;
}

bool same_cost(double cost, double wanted) {
    return fabs(cost - wanted) <= 1e-5 * wanted + 0.011;
}

bool path_holds(const grid *map, const trip *journey, const answer *given) {
    return same_cost(grid_walk(map, given->path, given->length), given->cost) &&
           given->length > 0 && given->path[0] == journey->from &&
           given->path[given->length - 1] == journey->to;
}

static const char *cost_text(double cost, char text[static 32]) {
    snprintf(text, 32, "a cost of %.7g", cost);
    return cost == NO_PATH ? "no path" : text;
}

void note_wrong_trip(const grid *map, const char *who, const trip *journey, const answer *given) {
    char found[32], wanted[32];
    bool broken = given->path && !path_holds(map, journey, given);
    note_wrong("from %d,%d to %d,%d, %s gave %s%s; expected %s", grid_x(map, journey->from),
               grid_y(map, journey->from), grid_x(map, journey->to), grid_y(map, journey->to), who,
               broken ? "a path that can't be walked at " : "", cost_text(given->cost, found),
               cost_text(journey->cost, wanted));
}

static bool cost_holds(const finder *seeker, const trip *journey, const answer *given) {
    return same_cost(given->cost, journey->cost) ||
           (seeker->inexact && journey->cost != NO_PATH && given->cost > journey->cost);
}

void check_answer(const grid *map, const finder *seeker, const trip *journey, const answer *given) {
    if (!cost_holds(seeker, journey, given) || (given->path && !path_holds(map, journey, given)))
        note_wrong_trip(map, seeker->name, journey, given);
}

answer find_checked(const grid *map, const finder *seeker, const trip *journey) {
    answer given = finder_find(seeker, journey);
    check_answer(map, seeker, journey, &given);
    return given;
}

void prepare_pass(const finder *seeker, const trip *trips, size_t count) {
    if (!seeker->forget)
        return;
    seeker->forget(seeker->state);
    for (size_t i = 0; i + 1 < count; i += 4)
        seeker->find(seeker->state, trips[i].to, trips[i + 1].from);
}

summary time_trips(const grid *map, const finder *seeker, const trip *trips, size_t count,
                   unsigned passes, double *each_us) {
    double *times = allocate(count, sizeof *times), *checked = allocate(count, sizeof *checked);
    for (size_t i = 0; i < count; i++)
        checked[i] = find_checked(map, seeker, &trips[i]).cost;
    summary best = {0};
    for (unsigned pass = 0; pass < passes; pass++) {
        prepare_pass(seeker, trips, count);
        for (size_t i = 0; i < count; i++) {
            double start = now_s();
            answer given = finder_find(seeker, &trips[i]);
            times[i] = us_since(start);
            if (given.cost != checked[i] && !cost_holds(seeker, &trips[i], &given))
                note_wrong_trip(map, seeker->name, &trips[i], &given);
        }
        summary latest = summarise(times, count);
        if (pass > 0 && latest.mean >= best.mean)
            continue;
        best = latest;
        if (each_us)
            memcpy(each_us, times, count * sizeof *times);
    }
    free(times);
    free(checked);
    return best;
}
