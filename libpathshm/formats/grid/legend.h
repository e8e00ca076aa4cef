/* What each value in a sheet means: a wall, a door, or floor of some cost. */
#ifndef PATHSHM_FORMATS_GRID_LEGEND_H
#define PATHSHM_FORMATS_GRID_LEGEND_H

#include "formats/grid/sheet.h"

/* Applies --walls, --doors and --costs, or the alphabet. */
pathshm_status sheet_to_map(const sheet *grid, const pathshm_read_options *options,
                            pathshm_map **map);

#endif
