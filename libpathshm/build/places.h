/* Making the index of map/places.h. */
#ifndef PATHSHM_BUILD_PLACES_H
#define PATHSHM_BUILD_PLACES_H

#include "map/places.h"

#include <stddef.h>

typedef struct place_box {
    double low[3], high[3];
} place_box;

typedef place_box box_maker(const void *context, uint32_t thing);

/* An index of things 0 to `count` - 1, for free(). NULL if memory ran out. */
place_index *places_build(uint32_t count, uint32_t leaf_size, box_maker *box_of,
                          const void *context, size_t *bytes);

#endif
