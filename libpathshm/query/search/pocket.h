/* Proves in a fraction of a microsecond that a cell is shut in, by flooding a window round it one
 * row to a word. The flood takes every step that the rules could allow, and heeds no fence, so a
 * pocket may hold more cells than are really joined. But no path enters or leaves it. */
#ifndef PATHSHM_QUERY_SEARCH_POCKET_H
#define PATHSHM_QUERY_SEARCH_POCKET_H

#include "query/local/planes.h"

enum {
    POCKET_ROWS = 64
};

typedef struct pocket {
    point corner;
    uint64_t rows[POCKET_ROWS];
} pocket;

/* False if the flood from the open `cell` reaches the window's edge, or the end of a link. */
bool find_pocket(const open_planes *planes, const graph *map, pathshm_node cell, pocket *found);

static inline bool pocket_holds(const pocket *shut, const graph *map, pathshm_node node) {
    point cell = grid_cell(map, node);
    uint32_t x = (uint32_t)(cell.x - shut->corner.x), y = (uint32_t)(cell.y - shut->corner.y);
    return x < PLANE_RUN && y < POCKET_ROWS && shut->rows[y] >> x & 1;
}

#endif
