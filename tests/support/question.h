/* Queries of every kind, drawn at random and judged by a span. All that are drawn for one source
 * are judged by one search of each of the span's maps. Nothing here needs Check. */
#ifndef PATHSHM_TESTS_QUESTION_H
#define PATHSHM_TESTS_QUESTION_H

#include "support/span.h"

typedef enum question_kind {
    ASK_PATH,
    ASK_DISTANCE,
    ASK_NEXT_STEP,
    ASK_PAIR_STEPS,
    ASK_PAIR_PATHS,
    ASK_PAIR_DISTANCES,
    ASK_DISTANCES,
    ASK_NEAREST,
    ASK_FLOOD,
    ASK_LIMITED,
    ASK_PARTIAL,
    ASK_RANGE,
    ASK_REPEATABLE,
    ASK_BSTAR,
    QUESTION_KINDS
} question_kind;

extern const char *const question_names[QUESTION_KINDS];

enum {
    MOST_GOALS = 8,
    FLOOD_ROOM = 2048
};

typedef struct question {
    /* The caller sets these. */
    pathshm_node source;
    pathshm_options lens; /* the profile, the views and the nodes to avoid */
    bool reversible;      /* the way back always costs the same, so trips may end at the source */

    question_kind kind;
    pathshm_options options;
    bool backward;
    size_t count; /* of goals */
    pathshm_node goals[MOST_GOALS];

    pathshm_status status, statuses[MOST_GOALS];
    pathshm_result results[MOST_GOALS];
    double costs[MOST_GOALS];
    pathshm_node path[LONGEST_ANSWER];
    pathshm_reached reached[FLOOD_ROOM];
    size_t reached_count;
} question;

/* Draws the rest, of a kind that suits the map. A graph must have coordinates. */
void question_draw(question *asked, const world *model, rng *random);
void question_ask(question *asked, pathshm *cache);

/* NULL if the answer is allowed, else what is wrong. */
const char *question_fault(const question *asked, span *maps);

/* Like span_blame(), with how it was asked. NULL if `fault` is. */
const char *question_blame(const question *asked, span *maps, trip made, const char *fault);

static inline bool is_of_pairs(const question *asked) {
    return asked->kind >= ASK_PAIR_STEPS && asked->kind <= ASK_PAIR_DISTANCES;
}

#endif
