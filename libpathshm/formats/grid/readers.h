/* The formats that give a grid cell by cell. */
#ifndef PATHSHM_FORMATS_GRID_READERS_H
#define PATHSHM_FORMATS_GRID_READERS_H

#include "formats/reader.h"

format_test looks_like_png, looks_like_ldtk, looks_like_movingai, looks_like_csv_grid,
    looks_like_drawing;
map_reader read_png, read_ldtk, read_movingai, read_csv_grid, read_drawing;

#endif
