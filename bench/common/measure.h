/* Timing, and judging answers. */
#ifndef PATHSHM_BENCH_MEASURE_H
#define PATHSHM_BENCH_MEASURE_H

#include "finder.h"

double now_s(void);
double us_since(double start_s);

typedef struct summary {
    double mean, p50, p99;
} summary;

/* Of no values, every field is NAN. */
summary summarise(const double *values, size_t count);

/* Whether two costs agree, allowing for the rounding in scenario files. */
bool same_cost(double cost, double wanted);

/* Whether a path that was found joins the trip's ends by legal steps, at the cost it claims. */
bool path_holds(const grid *map, const trip *journey, const answer *given);

/* Notes a wrong answer, with its cause. */
void note_wrong_trip(const grid *map, const char *who, const trip *journey, const answer *given);

/* Checks an answer in full: its cost, and its path if it has one. */
void check_answer(const grid *map, const finder *seeker, const trip *journey, const answer *given);

/* Asks `seeker`, and checks the answer. */
answer find_checked(const grid *map, const finder *seeker, const trip *journey);

/* Before a timed pass: leaves the finder as warm as other trips would, but no warmer for having
 * been asked these. */
void prepare_pass(const finder *seeker, const trip *trips, size_t count);

/* Checks every answer in full in one pass. Then times `passes` more, checking their costs, and sums
 * up the quickest, in microseconds. `each_us`, if not NULL, gets that pass's times. */
summary time_trips(const grid *map, const finder *seeker, const trip *trips, size_t count,
                   unsigned passes, double *each_us);

#endif
