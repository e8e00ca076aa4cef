#include "scene.h"

#include <math.h>
#include <stdlib.h>

static pathshm_node_state state_of(const scene *shown, pathshm_node node) {
    session *tool = &shown->asked->tool;
    pathshm_node_state state = {0};
    pathshm_options layers = shown->asked->options;
    layers.avoid_count = 0;
    session_accept(tool, pathshm_get_node_as(tool->cache, &layers, node, &state));
    return state;
}

bool scene_shifts_rows(const scene *shown) {
    unsigned hex = shown->asked->tool.info.hex;
    return hex == PATHSHM_HEX_ODD_R || hex == PATHSHM_HEX_EVEN_R;
}

bool scene_shifts_columns(const scene *shown) {
    return shown->asked->tool.info.hex && !scene_shifts_rows(shown);
}

static point cell_centre(const scene *shown, pathshm_node node) {
    const pathshm_info *info = &shown->asked->tool.info;
    uint32_t x = node % info->width, y = node / info->width;
    bool even = info->hex == PATHSHM_HEX_EVEN_R || info->hex == PATHSHM_HEX_EVEN_Q;
    return (point){x + (scene_shifts_rows(shown) && y % 2 != even ? 1 : 0.5),
                   y + (scene_shifts_columns(shown) && x % 2 != even ? 1 : 0.5)};
}

static void frame_graph(scene *shown) {
    point least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    for (pathshm_node node = 0; node < shown->asked->tool.info.node_limit; node++) {
        pathshm_node_state state = state_of(shown, node);
        least = (point){fmin(least.x, state.x), fmin(least.y, state.y)};
        most = (point){fmax(most.x, state.x), fmax(most.y, state.y)};
    }
    shown->corner = least;
    shown->extent = (point){most.x - least.x, most.y - least.y};
    if (!isfinite(shown->extent.x + shown->extent.y))
        session_refuse(&shown->asked->tool, "the coordinates are too far apart to draw");
}

static void frame_grid(scene *shown, const char *crop) {
    session *tool = &shown->asked->tool;
    area_list areas = {0};
    pathshm_edit part = {.width = tool->info.width, .height = tool->info.height};
    if (crop)
        add_area(tool, &areas, crop);
    if (areas.count > 0)
        part = areas.items[0];
    if (part.width == 0)
        session_refuse(tool, "--crop must be a rectangle, X,Y:X,Y, not \"%s\"", crop);
    uint32_t left = part.node % tool->info.width, top = part.node / tool->info.width;
    shown->corner = (point){left, top};
    shown->columns = part.width;
    shown->rows = part.height;
    shown->extent = (point){part.width + 0.5 * scene_shifts_rows(shown),
                            part.height + 0.5 * scene_shifts_columns(shown)};
    free(areas.items);
}

void scene_frame(scene *shown, const char *crop) {
    session *tool = &shown->asked->tool;
    if (is_grid(&tool->info))
        frame_grid(shown, crop);
    else if (crop)
        session_refuse(tool, "--crop is for grids, and this map is a graph");
    else if (tool->info.flags & PATHSHM_MAP_POSITIONS)
        frame_graph(shown);
    else
        session_refuse(tool, "this graph has no coordinates to draw; build it with --coords");
}

static bool borders_deeper_region(const scene *shown, pathshm_node cell, uint32_t depth) {
    const pathshm_info *info = &shown->asked->tool.info;
    for (uint32_t near = 0; near < 9; near++) {
        /* Off the top or the left, these wrap to beyond the map. */
        uint32_t x = cell % info->width + near % 3 - 1, y = cell / info->width + near / 3 - 1;
        if (x < info->width && y < info->height &&
            state_of(shown, y * info->width + x).depth > depth)
            return true;
    }
    return false;
}

spot scene_spot(const scene *shown, pathshm_node node) {
    bool grid = is_grid(&shown->asked->tool.info);
    pathshm_node_state state = state_of(shown, node);
    spot found = {SPOT_OPEN, state.cost, state.region, state.stale, false, {0, 0}};
    point centre = grid ? cell_centre(shown, node) : (point){state.x, state.y};
    found.place = (point){centre.x - shown->corner.x, centre.y - shown->corner.y};
    if (shown->y_up)
        found.place.y = shown->extent.y - found.place.y;
    if (!state.open)
        found.kind = state.wall      ? SPOT_WALL
                     : state.blocked ? SPOT_BLOCKED
                     : state.covers  ? SPOT_COVERED
                                     : SPOT_BARRED;
    else if (has_node(&shown->asked->avoid, node))
        found.kind = SPOT_AVOIDED;
    else if (grid && shown->regions)
        found.separator = borders_deeper_region(shown, node, state.depth);
    return found;
}

pathshm_node scene_cell(const scene *shown, uint32_t x, uint32_t y) {
    if (shown->y_up)
        y = shown->rows - 1 - y;
    return ((uint32_t)shown->corner.y + y) * shown->asked->tool.info.width +
           (uint32_t)shown->corner.x + x;
}

bool scene_has_link(const scene *shown, pathshm_node from, pathshm_node to) {
    session *tool = &shown->asked->tool;
    if (!is_grid(&tool->info) || tool->info.arcs == 0)
        return false;
    size_t count;
    pathshm_arc *links = node_arcs(tool, from, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= links[i].to == to && links[i].weight != PATHSHM_CLOSED;
    free(links);
    return found;
}

void scene_visit_arcs(const scene *shown, void (*draw)(void *surface, spot from, spot to),
                      void *surface) {
    session *tool = &shown->asked->tool;
    for (pathshm_node node = 0; tool->info.arcs > 0 && node < tool->info.node_limit; node++) {
        size_t count = 0;
        pathshm_arc *arcs = state_of(shown, node).wall ? NULL : node_arcs(tool, node, &count);
        for (size_t i = 0; i < count; i++)
            if (arcs[i].weight != PATHSHM_CLOSED)
                draw(surface, scene_spot(shown, node), scene_spot(shown, arcs[i].to));
        free(arcs);
    }
}

static node_list fences_of(const scene *shown, pathshm_node cell, pathshm_node room[8]) {
    session *tool = &shown->asked->tool;
    node_list fenced = {room, 0, 8};
    if (!session_accept(tool, pathshm_get_fences(tool->cache, cell, room, &fenced.count)))
        fenced.count = 0;
    sort_nodes(&fenced);
    return fenced;
}

void scene_visit_fences(const scene *shown,
                        void (*draw)(void *surface, spot from, spot to, bool both_ways),
                        void *surface) {
    for (size_t i = 0; i < (size_t)shown->columns * shown->rows; i++) {
        pathshm_node cell = scene_cell(shown, i % shown->columns, i / shown->columns), out[8],
                     back[8];
        size_t count = fences_of(shown, cell, out).count;
        for (size_t j = 0; j < count; j++) {
            spot from = scene_spot(shown, cell), to = scene_spot(shown, out[j]);
            node_list returns = fences_of(shown, out[j], back);
            if (from.kind != SPOT_WALL && to.kind != SPOT_WALL)
                draw(surface, from, to, has_node(&returns, cell));
        }
    }
}
