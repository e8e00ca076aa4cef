#include "build/places.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

typedef struct entry {
    double centre[3];
    uint32_t thing;
} entry;

static unsigned longest_axis(const entry *entries, size_t count) {
    double spans[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = MIN(low, entries[i].centre[axis]);
            high = MAX(high, entries[i].centre[axis]);
        }
        spans[axis] = high - low;
    }
    unsigned longer = spans[1] > spans[0];
    return spans[2] > spans[longer] ? 2 : longer;
}

/* Quickselect: none before `split` is then further along the axis than any after it. */
static void split_at(entry *entries, size_t count, size_t split, unsigned axis) {
    uint64_t dice = count;
    for (ptrdiff_t first = 0, last = (ptrdiff_t)count - 1; first < last;) {
        dice = dice * UINT64_C(6364136223846793005) + 1;
        double pivot = entries[first + (ptrdiff_t)(dice >> 33) % (last - first + 1)].centre[axis];
        ptrdiff_t up = first, down = last;
        while (up <= down) {
            while (entries[up].centre[axis] < pivot)
                up++;
            while (entries[down].centre[axis] > pivot)
                down--;
            if (up <= down) {
                entry moved = entries[up];
                entries[up++] = entries[down];
                entries[down--] = moved;
            }
        }
        if ((ptrdiff_t)split <= down)
            last = down;
        else
            first = (ptrdiff_t)split >= up ? up : last;
    }
}

/* Splits at a power of two times the leaf size, where the boxes' runs end. */
static void put_in_order(entry *entries, size_t count, size_t leaf_size) {
    while (count > leaf_size) {
        size_t split = leaf_size;
        while (2 * split < count)
            split *= 2;
        split_at(entries, count, split, longest_axis(entries, count));
        put_in_order(entries + split, count - split, leaf_size);
        count = split;
    }
}

static float rounded_down(double value) {
    float near = (float)fmax(fmin(value, PLACE_BOUND), -PLACE_BOUND);
    return near > value ? nextafterf(near, -INFINITY) : near;
}

/* Grows each box that holds the thing at `position`, from its leaf up. */
static void enclose(place_index *index, uint32_t position, place_box box) {
    for (unsigned axis = 0; axis < 3; axis++) {
        float low = rounded_down(box.low[axis]), high = -rounded_down(-box.high[axis]);
        uint32_t number = position / index->leaf_size;
        for (uint32_t level = 0; level < index->levels; level++, number /= PLACE_BRANCHES) {
            place_branch *branch =
                &index->branches[index->first_branch[level] + number / PLACE_BRANCHES];
            unsigned i = number % PLACE_BRANCHES;
            branch->low[axis][i] = MIN(branch->low[axis][i], low);
            branch->high[axis][i] = MAX(branch->high[axis][i], high);
        }
    }
}

static place_index *create_empty(uint32_t count, uint32_t leaf_size, size_t *bytes) {
    place_index shape = {.count = count, .leaf_size = leaf_size};
    uint32_t boxes = MAX((count + leaf_size - 1) / leaf_size, 1);
    do {
        boxes = (boxes + PLACE_BRANCHES - 1) / PLACE_BRANCHES;
        shape.first_branch[shape.levels++] = shape.branch_count;
        shape.branch_count += boxes;
    } while (boxes > 1);
    *bytes = sizeof shape + shape.branch_count * sizeof(place_branch) + count * sizeof(uint32_t);
    place_index *index = malloc(*bytes);
    if (!index)
        return NULL;
    *index = shape;
    for (uint32_t branch = 0; branch < shape.branch_count; branch++)
        for (unsigned axis = 0; axis < 3; axis++)
            for (unsigned i = 0; i < PLACE_BRANCHES; i++) {
                index->branches[branch].low[axis][i] = INFINITY;
                index->branches[branch].high[axis][i] = -INFINITY;
            }
    return index;
}

place_index *places_build(uint32_t count, uint32_t leaf_size, box_maker *box_of,
                          const void *context, size_t *bytes) {
    entry *entries = calloc((size_t)count + 1, sizeof *entries);
    place_index *index = entries ? create_empty(count, leaf_size, bytes) : NULL;
    if (index) {
        for (uint32_t thing = 0; thing < count; thing++) {
            place_box box = box_of(context, thing);
            entries[thing].thing = thing;
            for (unsigned axis = 0; axis < 3; axis++)
                entries[thing].centre[axis] = box.low[axis] / 2 + box.high[axis] / 2;
        }
        put_in_order(entries, count, leaf_size);
        uint32_t *things = (void *)(index->branches + index->branch_count);
        for (uint32_t position = 0; position < count; position++) {
            things[position] = entries[position].thing;
            enclose(index, position, box_of(context, things[position]));
        }
    }
    free(entries);
    return index;
}
