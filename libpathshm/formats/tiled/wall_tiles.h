/* The tiles that --wall-tiles lists. */
#ifndef PATHSHM_FORMATS_TILED_WALL_TILES_H
#define PATHSHM_FORMATS_TILED_WALL_TILES_H

#include "base/array.h"
#include "formats/text/source.h"

typedef struct tile_range {
    double low, high;
} tile_range;

/* Starts as zero; free(ranges.items) ends it. */
typedef struct tile_choice {
    ARRAY(tile_range) ranges;
    bool inverted; /* every tile but those */
    bool none;     /* a cell without any tile */
    bool matched;
} tile_choice;

/* `list` may be NULL. */
pathshm_status choose_tiles(tile_choice *choice, const source *in, const char *list);

bool chooses_numbers(const tile_choice *choice);
bool is_chosen(tile_choice *choice, uint32_t id);

#endif
