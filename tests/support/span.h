/* Judging an answer that edits may have overlapped: its cost must lie between the optimum of the
 * most open and of the most closed map of its interval, and its steps be legal on the most open.
 * With one map in the span, that is exactness. Nothing here needs Check, so threads, forked
 * children and the soak use it too. */
#ifndef PATHSHM_TESTS_SPAN_H
#define PATHSHM_TESTS_SPAN_H

#include "support/world.h"

enum {
    KEPT_SEARCHES = 4
};

/* The oracle's costs, by a digest of the map and the source. */
typedef struct kept_search {
    uint64_t digest, used_at;
    double *costs;
} kept_search;

typedef struct span {
    world open, closed;
    pathshm_node source;        /* that the costs are from */
    const double *least, *most; /* by node; NULL until span_search(); the same if the maps are */
    kept_search kept[KEPT_SEARCHES];
    uint64_t searches;
    char fault[300];
} span;

span span_of(const world *model);
void span_free(span *maps);

/* Forgets every state. Each node and arc must then be given one. */
void span_clear(span *maps);

/* Each adds a state that was had in the interval. A profile may be NULL. Its costs need not rise
 * with the values, so it is applied to each state, and its size afterwards by span_fit(). */
void span_add_node(span *maps, pathshm_node node, spot state, const pathshm_profile *profile);
void span_add_fences(span *maps, pathshm_node node, uint16_t fences);
void span_add_weight(span *maps, size_t arc, double weight);
void span_add_as(span *maps, const world *model, const pathshm_profile *profile);

static inline void span_add(span *maps, const world *model) {
    span_add_as(maps, model, NULL);
}

/* Makes the maps those of the places where the unit may stand. Add nothing afterwards. */
void span_fit(span *maps, const pathshm_profile *profile);

/* Sets `least` and `most`. It is cheap for a map and a source that were met lately. */
void span_search(span *maps, pathshm_node source);

static inline bool cost_is_at_most(double cost, double most) {
    return cost < most || costs_agree(cost, most);
}

/* What a query said of the way between two nodes. */
typedef struct trip {
    pathshm_node from, to;
    pathshm_status status;
    double cost;
    const pathshm_node *path;
    size_t length; /* 0 if no path was asked for */
    bool may_detour;
} trip;

/* NULL if it is allowed, else what is wrong. It starts at the span's source or, if every arc has an
 * equal one back, ends there. */
const char *trip_fault(const span *maps, trip given);

/* Writes the trip, its bounds and what is wrong with it to `fault`, and returns that. */
const char *span_blame(span *maps, trip given, const char *fault);

enum {
    LONGEST_ANSWER = 4096
};

typedef struct answer {
    pathshm_node from, to;
    pathshm_status status;
    pathshm_result result; /* without a path, only its cost is set */
    pathshm_node path[LONGEST_ANSWER];
} answer;

/* Calls pathshm_path() or pathshm_distance(). For other queries, see question.h. */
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
