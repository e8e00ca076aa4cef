/* The outline of one of Tiled's objects, and the moves that bring it onto the screen. */
#ifndef PATHSHM_FORMATS_TILED_OUTLINE_H
#define PATHSHM_FORMATS_TILED_OUTLINE_H

#include "formats/text/element.h"
#include "formats/tiled/raster.h"

typedef struct object {
    const source *in;
    const json_t *element;
    /* The object of its template, which gives what it does not have itself; or NULL. */
    const source *pattern_file;
    const json_t *pattern;
    point position, size;
    double rotation; /* clockwise, in degrees */
    uint32_t tile;   /* with its flip bits, or 0 */
} object;

/* Fills the rest from the first four fields. */
pathshm_status read_object(object *thing);

/* All zero is an empty one; free(points.items) ends it. */
typedef struct outline {
    point_array points;
    bool is_line; /* else it is an area */
} outline;

/* The points of an object that is no tile, from its position and before it is turned. */
pathshm_status trace_object(const object *thing, outline *out);

pathshm_status trace_rectangle(const source *in, point corner, point size, outline *out);

/* Turns the points about 0,0, and then moves that to `pivot`. */
void turn_outline(outline *shape, double degrees, point pivot);

#endif
