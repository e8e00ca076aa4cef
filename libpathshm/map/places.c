/* The four boxes of a branch are measured together in floats. Every rounding is toward "nearer", so
 * no box that counts is passed over. */
#include "map/places.h"

#include "base/array.h"

#include <math.h>
#include <string.h>

typedef float four_floats __attribute__((vector_size(16), aligned(4)));
typedef int32_t four_words __attribute__((vector_size(16)));

#define ROUNDING 0x1p-20 /* more than a few roundings of a float add up to */

/* A box that waits its turn. From the top: its nearness, its level and its number. Nearness is the
 * bits of the squared distance taken from INT32_MAX, so a nearer box is a greater word. */
typedef uint64_t waiting_box;

enum {
    LEVEL_SHIFT = 28
};

typedef struct probe {
    float low[3], high[3], reach[3];
    float limit; /* of the squared distance */
} probe;

static inline four_floats four_above_zero(four_floats values) {
    return (four_floats)((four_words)values & (values > 0));
}

static inline void order_pair(waiting_box *boxes, unsigned one, unsigned other) {
    waiting_box least = MIN(boxes[one], boxes[other]);
    boxes[other] = MAX(boxes[one], boxes[other]);
    boxes[one] = least;
}

/* Stacks the boxes of a branch that are near enough, the nearest on top. Writes four. */
static inline waiting_box *stack_boxes(const place_branch *branch, const probe *from,
                                       uint32_t first_name, waiting_box *top) {
    four_floats squares = {0};
    four_words out = {0};
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++) {
        four_floats low, high;
        memcpy(&low, branch->low[axis], sizeof low);
        memcpy(&high, branch->high[axis], sizeof high);
        four_floats gap =
            four_above_zero(low - from->high[axis]) + four_above_zero(from->low[axis] - high);
        squares += gap * gap;
        out |= gap > from->reach[axis];
    }
    out |= squares > from->limit;
    four_words nearness = (INT32_MAX - (four_words)squares) | out;
    waiting_box boxes[PLACE_BRANCHES];
#pragma GCC unroll 4
    for (unsigned i = 0; i < PLACE_BRANCHES; i++)
        boxes[i] = (waiting_box)(uint32_t)nearness[i] << 32 | (first_name + i);
    order_pair(boxes, 0, 1);
    order_pair(boxes, 2, 3);
    order_pair(boxes, 0, 2);
    order_pair(boxes, 1, 3);
    order_pair(boxes, 1, 2);
#pragma GCC unroll 4
    for (unsigned i = 0; i < PLACE_BRANCHES; i++)
        top[i] = boxes[i];
    return top + PLACE_BRANCHES + out[0] + out[1] + out[2] + out[3];
}

static float squared_limit(double within) {
    return within < 1e19 ? (float)(within * within * (1 + ROUNDING) + 1e-37) : INFINITY;
}

void places_search(const place_index *index, place_search *search) {
    probe from = {.limit = squared_limit(search->within)};
    for (unsigned axis = 0; axis < 3; axis++) {
        double at = MAX(MIN(search->at[axis], PLACE_BOUND), -PLACE_BOUND);
        from.low[axis] = (float)(at - fabs(at) * 0x1p-23 - 1e-37);
        from.high[axis] = (float)(at + fabs(at) * 0x1p-23 + 1e-37);
        /* Finite, so that an empty box is out of it. */
        from.reach[axis] = (float)(MIN(search->reach[axis], 4 * PLACE_BOUND) * (1 + ROUNDING));
    }
    const uint32_t *things = (const void *)(index->branches + index->branch_count);
    waiting_box stack[PLACE_LEVELS * PLACE_BRANCHES], *top = stack;
    for (*top++ = (waiting_box)INT32_MAX << 32 | index->levels << LEVEL_SHIFT; top > stack;) {
        waiting_box box = *--top;
        uint32_t bits = INT32_MAX - (uint32_t)(box >> 32), level = (uint32_t)box >> LEVEL_SHIFT;
        uint32_t number = (uint32_t)box & ((1u << LEVEL_SHIFT) - 1);
        float squared;
        memcpy(&squared, &bits, sizeof squared);
        if (squared > from.limit)
            continue;
        if (level--) {
            top = stack_boxes(&index->branches[index->first_branch[level] + number], &from,
                              level << LEVEL_SHIFT | number * PLACE_BRANCHES, top);
            continue;
        }
        uint32_t first = number * index->leaf_size;
        for (uint32_t i = first, end = MIN(first + index->leaf_size, index->count); i < end; i++)
            search->visit(search, things[i]);
        from.limit = squared_limit(search->within);
    }
}
