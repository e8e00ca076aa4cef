#include "map/places.h"

#include "base/array.h"

typedef struct waiting_box {
    double distance_squared;
    uint32_t level, number;
} waiting_box;

/* Stacks the boxes of a branch that are near enough, the nearest on top. */
static inline waiting_box *stack_boxes(const place_index *index, const place_search *search,
                                       uint32_t level, uint32_t number, waiting_box *bottom) {
    const place_branch *branch = &index->branches[index->first_branch[level] + number];
    double squares[PLACE_BRANCHES] = {0}, excess[PLACE_BRANCHES] = {0};
    for (unsigned axis = 0; axis < 3; axis++)
        for (unsigned i = 0; i < PLACE_BRANCHES; i++) {
            double below = branch->low[axis][i] - search->at[axis];
            double above = search->at[axis] - branch->high[axis][i];
            double gap = MAX(below, above);
            gap = MAX(gap, 0.0);
            squares[i] += gap * gap;
            excess[i] = MAX(gap - search->reach[axis], excess[i]);
        }
    waiting_box *top = bottom;
    for (uint32_t i = 0; i < PLACE_BRANCHES; i++) {
        if (excess[i] > 0 || squares[i] > search->within * search->within ||
            branch->low[0][i] > branch->high[0][i])
            continue;
        waiting_box *at = top++;
        for (; at > bottom && at[-1].distance_squared <= squares[i]; at--)
            at[0] = at[-1];
        *at = (waiting_box){squares[i], level, number * PLACE_BRANCHES + i};
    }
    return top;
}

void places_search(const place_index *index, place_search *search) {
    const uint32_t *things = (const void *)(index->branches + index->branch_count);
    waiting_box stack[PLACE_LEVELS * PLACE_BRANCHES], *top = stack;
    for (*top++ = (waiting_box){0, index->levels, 0}; top > stack;) {
        waiting_box box = *--top;
        if (box.distance_squared > search->within * search->within)
            continue;
        if (box.level) {
            top = stack_boxes(index, search, box.level - 1, box.number, top);
            continue;
        }
        uint32_t first = box.number * index->leaf_size;
        for (uint32_t i = first, end = MIN(first + index->leaf_size, index->count); i < end; i++)
            search->visit(search, things[i]);
    }
}
