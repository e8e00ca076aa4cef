/* What a picture's colours mean. */
#ifndef PATHSHM_FORMATS_GRID_COLOURS_H
#define PATHSHM_FORMATS_GRID_COLOURS_H

#include "build/map.h"
#include "formats/text/source.h"

/* Starts as zero, apart from the first two fields. */
typedef struct colour_key {
    const source *in;
    const pathshm_read_options *options;
    uint32_t colours[8]; /* the first that were met, as 0xrrggbb or TRANSPARENT */
    size_t colour_count;
    bool more_colours;
    bool any_wall, any_door, any_floor;
    bool transparent, light, dark, vivid; /* among the colours that are no door */
    /* Pictures have long runs of one colour. */
    uint32_t last_colour;
    uint8_t last_cost, last_door;
} colour_key;

/* Checks the lists in --walls and --doors. */
pathshm_status colour_key_check(const colour_key *key);

void colour_key_paint(colour_key *key, const uint8_t rgba[4], pathshm_map *map, size_t cell);

/* After the last pixel: refuses a picture whose colours leave the walls in doubt. */
pathshm_status colour_key_judge(const colour_key *key);

#endif
