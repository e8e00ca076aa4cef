/* A grid as its file spells it, before the values are given a meaning. */
#ifndef PATHSHM_FORMATS_GRID_SHEET_H
#define PATHSHM_FORMATS_GRID_SHEET_H

#include "formats/text/dictionary.h"
#include "formats/text/number.h"

#include <pathshm_build.h>

/* What a format's characters mean without --walls, in either case and separated by spaces. */
typedef struct alphabet {
    const char *walls, *floor;
    bool drawn; /* each character is a cell, so --walls 12 lists two values */
} alphabet;

/* S, G and E mark a start, a goal and an exit. */
#define USUAL_WALLS "# \u2588"
#define USUAL_FLOOR ". \u00b7 S G E"

/* Starts as zero, apart from `in` and `usual`. A blank cell's value is empty. */
typedef struct sheet {
    const source *in;
    alphabet usual;
    number_style style;
    dictionary values;
    u32_array cells; /* indexes of values */
    size_t width, height;
    uint32_t ascii[128]; /* a one-character value's index plus 1, to spare the hashing */
} sheet;

pathshm_status sheet_add(sheet *grid, span value, size_t line);

/* The first row sets the width. */
pathshm_status sheet_end_row(sheet *grid, size_t line);

void sheet_free(sheet *grid);

#endif
