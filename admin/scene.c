#include "scene.h"

#include <math.h>
#include <stdlib.h>

static int compare_nodes(const void *one, const void *other) {
    pathshm_node a = *(const pathshm_node *)one, b = *(const pathshm_node *)other;
    return (a > b) - (a < b);
}

static pathshm_node_state state_of(const scene *shown, pathshm_node node) {
    session *tool = &shown->asked->tool;
    pathshm_node_state state = {0};
    session_accept(tool, pathshm_get_node(tool->cache, shown->asked->view, node, &state));
    return state;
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
    shown->extent = (point){part.width, part.height};
    free(areas.items);
}

void scene_frame(scene *shown, const char *crop) {
    session *tool = &shown->asked->tool;
    node_list *avoid = &shown->asked->avoid;
    if (avoid->count > 0)
        qsort(avoid->items, avoid->count, sizeof *avoid->items, compare_nodes);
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
    const node_list *avoid = &shown->asked->avoid;
    bool grid = is_grid(&shown->asked->tool.info);
    pathshm_node_state state = state_of(shown, node);
    spot found = {SPOT_OPEN, state.cost, state.region, state.stale, false, {0, 0}};
    found.place.x = state.x - shown->corner.x + (grid ? 0.5 : 0);
    found.place.y = state.y - shown->corner.y + (grid ? 0.5 : 0);
    if (shown->y_up)
        found.place.y = shown->extent.y - found.place.y;
    if (!state.open)
        found.kind = state.wall ? SPOT_WALL : state.blocked ? SPOT_BLOCKED : SPOT_COVERED;
    else if (avoid->count && bsearch(&node, avoid->items, avoid->count, sizeof node, compare_nodes))
        found.kind = SPOT_AVOIDED;
    else if (grid && shown->regions)
        found.separator = borders_deeper_region(shown, node, state.depth);
    return found;
}

pathshm_node scene_cell(const scene *shown, uint32_t x, uint32_t y) {
    if (shown->y_up)
        y = (uint32_t)shown->extent.y - 1 - y;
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
        found |= links[i].to == to;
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
            draw(surface, scene_spot(shown, node), scene_spot(shown, arcs[i].to));
        free(arcs);
    }
}
