#include "formats/tiled/doubts.h"

#include <stdio.h>

pathshm_status ask_for_walls(const painter *brush, const layer_list *layers) {
    wall_hint likely = brush->library->properties->likely_wall;
    char hint[128] = "";
    if (likely.name)
        snprintf(hint, sizeof hint, "perhaps --wall-property %.60s%s; ", likely.name,
                 likely.condition);
    return BAD_FILE(brush->in, 0,
                    "no layer has \"collision\" or \"wall\" in its name, and no tile a collision "
                    "shape; give --wall-layers, --wall-property or --wall-tiles (%sthe layers are "
                    "%s)",
                    hint, layers->paths.text);
}

pathshm_status check_other_walls(const painter *brush, unsigned open_marks, bool guessed_shapes) {
    const char *layer =
        open_marks & MARK_UNREAD_LAYER ? brush->unread_layer : brush->unread_objects;
    char sign[96], flag[96];
    if (open_marks & MARK_UNREAD_PROPERTY) {
        snprintf(sign, sizeof sign, "property \"%.60s\"", brush->unread_wall.name);
        snprintf(flag, sizeof flag, "--wall-property %.60s%s", brush->unread_wall.name,
                 brush->unread_wall.condition);
    } else if (layer) {
        snprintf(sign, sizeof sign, "layer \"%.60s\"", layer);
        snprintf(flag, sizeof flag, "--wall-layers");
    } else {
        return PATHSHM_OK;
    }
    /* A level often has shapes for its few odd tiles, and marks the plain walls in another way. */
    if (guessed_shapes)
        return BAD_FILE(brush->in, 0,
                        "the walls may be the tiles' collision shapes, or what the %s marks; give "
                        "--tile-shapes, %s, or both",
                        sign, flag);
    warn_at(brush->in, 0, "the %s seems to mark walls that were left open; %s settles it", sign,
            flag);
    return PATHSHM_OK;
}

void warn_of_doubts(const painter *brush, unsigned open_marks) {
    const source *in = brush->in;
    if (open_marks & MARK_UNREAD_SHAPE)
        warn_at(in, 0,
                "tiles with collision shapes were left open; --tile-shapes makes them walls");
    if (brush->unread_sides)
        warn_at(
            in, 0,
            "the property \"%.60s\" seems to bar some sides of a tile, and was not read; name it "
            "with --side-property, --enter-property or --exit-property",
            brush->unread_sides);
    if (brush->line_between_cells)
        warn_at(in, 0,
                "a line between cells made walls of those beside it; with --fences it closes "
                "only the steps across it");
    if (brush->fences && !brush->drew_fences)
        warn_at(in, 0, "--fences found no line among the walls");
    if (brush->big_took_picture)
        warn_at(in, 0,
                "tiles larger than a cell took every cell under their pictures; --big-tiles "
                "cell keeps them to their own");
    if (brush->big_took_cell)
        warn_at(in, 0,
                "tiles larger than a cell took only their own; --big-tiles picture gives them "
                "every cell under their pictures");
    if (brush->missing_tileset && brush->big_tiles != BIG_TAKE_CELL)
        warn_at(
            in, 0,
            "the tileset \"%.100s\" can't be read, so each of its tiles took one cell, whatever "
            "its size and offset; supply it, or give --big-tiles cell",
            brush->missing_tileset);
    if (chooses_numbers(brush->wall_tiles) && !brush->wall_tiles->matched)
        warn_at(in, 0,
                "--wall-tiles matches no tile; a tile's number is its id in its tileset "
                "plus that tileset's firstgid");
}

void warn_of_void(const painter *brush) {
    if (brush->cells->open_without && 2 * brush->cells->open_with_tile > brush->cells->open_without)
        warn_at(brush->in, 0,
                "cells without any tile were left open; --wall-tiles none makes them walls, and "
                "--wall-tiles '' keeps them so");
}
