/* Judging an answer that edits may have overlapped: its cost must lie between the optimum of the
 * most open and of the most closed map of its interval, and its steps be legal on the most open.
 * With one map in the span, that is exactness. Nothing here needs Check, so threads, forked
 * children and the soak use it too. */
#ifndef PATHSHM_TESTS_SPAN_H
#define PATHSHM_TESTS_SPAN_H

#include "support/world.h"

typedef struct span {
    world open, closed;
    pathshm_node source;  /* that the costs are from */
    double *least, *most; /* by node; NULL until needed */
    char fault[200];
} span;

span span_of(const world *model);
void span_free(span *maps);

/* Makes `state` the only one that `node` had in the interval. */
void span_reset_node(span *maps, pathshm_node node, spot state);

/* Adds a state that one node, or that the whole map, had in the interval. */
void span_add_node(span *maps, pathshm_node node, spot state);
void span_add(span *maps, const world *model);

enum {
    LONGEST_ANSWER = 4096
};

typedef struct answer {
    pathshm_node from, to;
    pathshm_status status;
    pathshm_result result; /* without a path, only its cost is set */
    pathshm_node path[LONGEST_ANSWER];
} answer;

/* Calls pathshm_path() or pathshm_distance(). */
void ask(pathshm *cache, pathshm_node from, pathshm_node to, bool with_path, answer *given);

/* NULL if the answer is allowed, else what is wrong. Answers from one start in a row are cheap. */
const char *span_judge(span *maps, const answer *given);

/* Asks and judges `count` random queries, and returns the first fault or NULL. */
const char *span_probe(span *maps, pathshm *cache, rng *random, unsigned count);

#define ASSERT_NO_FAULT(call)                               \
    do {                                                    \
        const char *fault_ = (call);                        \
        ck_assert_msg(!fault_, "%s", fault_ ? fault_ : ""); \
    } while (0)

/* A node's state as the cache has it. A cost of 0 stands for an error. */
spot spot_in_cache(pathshm *cache, pathshm_node node);

static inline bool spots_agree(spot a, spot b) {
    return a.wall ? b.wall : a.blocked == b.blocked && a.cost == b.cost && a.covers == b.covers;
}

#endif
