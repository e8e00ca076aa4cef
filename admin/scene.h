/* What a picture shows, for paint.c to draw in pixels and sketch.c in characters. */
#ifndef PATHSHM_ADMIN_SCENE_H
#define PATHSHM_ADMIN_SCENE_H

#include "canvas.h"
#include "request.h"

typedef struct route {
    const pathshm_node *nodes;
    size_t length; /* 0 if there is none */
} route;

typedef struct scene {
    request *asked;
    bool regions, y_up;
    point corner, extent;     /* the part shown: in cells, or a graph's bounds */
    uint32_t columns, rows;   /* of a grid */
    pathshm_node start, goal; /* PATHSHM_NO_NODE without a trip */
    route exact, bstar;
} scene;

typedef struct spot {
    enum {
        SPOT_WALL,
        SPOT_OPEN,
        SPOT_BLOCKED,
        SPOT_COVERED,
        SPOT_AVOIDED,
        SPOT_BARRED /* to the profile */
    } kind;

    unsigned cost;
    uint32_t region;
    bool stale;
    bool separator; /* a cell that borders on a deeper region; only known if regions are shown */
    point place;    /* of its centre, from the corner of the part shown */
} spot;

/* Sets the part shown: the whole map, or the rectangle `crop` if that is not NULL. */
void scene_frame(scene *shown, const char *crop);

spot scene_spot(const scene *shown, pathshm_node node);

/* The node in a cell of the part shown. */
pathshm_node scene_cell(const scene *shown, uint32_t x, uint32_t y);

/* Whether its hexagons lie in shifted rows, or in shifted columns. */
bool scene_shifts_rows(const scene *shown);
bool scene_shifts_columns(const scene *shown);

/* Whether a link of a grid leads from one cell to the other. */
bool scene_has_link(const scene *shown, pathshm_node from, pathshm_node to);

/* Calls `draw` for each arc of a graph, or link of a grid. */
void scene_visit_arcs(const scene *shown, void (*draw)(void *surface, spot from, spot to),
                      void *surface);

/* Calls `draw` for each closed step from a cell of the part shown. */
void scene_visit_fences(const scene *shown,
                        void (*draw)(void *surface, spot from, spot to, bool both_ways),
                        void *surface);

/* `size` is the wanted length of the longer side. A problem is noted in the session. */
canvas paint_scene(const scene *shown, uint32_t size);

/* Writes the session's answer. */
void sketch_scene(const scene *shown);

#endif
