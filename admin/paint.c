/* A scene in pixels. */
#include "scene.h"

#include <math.h>

#define HEX_PITCH 0.8660254037844386 /* between rows, if neighbours are 1 apart */
#define MOST_PIXELS (1u << 28)
#define LONGEST_SIDE 1000000 /* libpng's limit */

enum {
    GROUND = 0xf6f3ea,
    WALL = 0x353b48,
    DEAR = 0x55743c,
    BLOCKED = 0xd93636,
    COVERED = 0x9a6a3f,
    AVOIDED = 0x14a3a3,
    BARRED = 0xb4b9c4,
    FENCE = 0x5a3410,
    LEDGE = 0xe08a1e,
    STALE = 0xf5b700,
    SEPARATOR = 0x5d6b85,
    ARC = 0xb9bcc4,
    LINK = 0x9b4fd1,
    EXACT_ROUTE = 0x1565e0,
    BSTAR_ROUTE = 0xf0621d,
    START = 0x15a04a,
    GOAL = 0xd6219c,
    WHITE = 0xffffff
};

typedef struct painter {
    const scene *shown;
    bool grid;
    canvas image;
    double scale, margin; /* from the scene's places to pixels */
    point stretch;        /* brings rows or columns of hexagons closer, so that they are regular */
    double unit;          /* the size of a cell, or the room that a graph's node has */
} painter;

static point project(const painter *brush, spot at) {
    return (point){brush->margin + at.place.x * brush->scale * brush->stretch.x,
                   brush->margin + at.place.y * brush->scale * brush->stretch.y};
}

static colour region_colour(uint32_t region) {
    /* Steps of the golden angle keep the hues of regions with near numbers apart. */
    double hue = region * 2.399963;
    colour ink = 0;
    for (int channel = 0; channel < 3; channel++)
        ink = ink << 8 | (colour)(150 + 100 * cos(hue + channel * 2 * M_PI / 3));
    return ink;
}

static colour spot_colour(const painter *brush, spot at) {
    static const colour by_kind[] = {[SPOT_WALL] = WALL,
                                     [SPOT_BLOCKED] = BLOCKED,
                                     [SPOT_COVERED] = COVERED,
                                     [SPOT_AVOIDED] = AVOIDED,
                                     [SPOT_BARRED] = BARRED};
    if (at.kind != SPOT_OPEN)
        return by_kind[at.kind];
    colour ink = brush->grid ? GROUND : SEPARATOR;
    if (at.separator)
        ink = blend(ink, SEPARATOR, 0.3);
    else if (brush->shown->regions)
        ink = blend(ink, region_colour(at.region), brush->grid ? 0.2 : 0.65);
    if (at.cost > 1)
        ink = blend(ink, DEAR, brush->grid ? 0.15 + 0.8 * sqrt(log2(at.cost) / 8) : 1);
    return ink;
}

/* How far out of a hexagon's centre a point is: 0.5 on its edge. */
static double outwardness(const painter *brush, point away) {
    double x = fabs(away.x) / brush->scale, y = fabs(away.y) / brush->scale;
    return scene_shifts_rows(brush->shown) ? fmax(x, x / 2 + y * HEX_PITCH)
                                           : fmax(y, y / 2 + x * HEX_PITCH);
}

/* Stale cells are hatched where there is room, so that what is under them still shows. */
static void paint_cell(painter *brush, uint32_t column, uint32_t row) {
    spot at = scene_spot(brush->shown, scene_cell(brush->shown, column, row));
    uint32_t side = (uint32_t)brush->scale;
    colour ink = spot_colour(brush, at), hatch = ink;
    if (at.stale && at.kind == SPOT_OPEN) {
        hatch = blend(ink, STALE, 0.9);
        ink = blend(ink, STALE, side < 4 ? 0.7 : 0.3);
    }
    colour edge = side >= 12 && at.kind != SPOT_WALL ? blend(ink, WALL, 0.08) : ink;
    bool hex = brush->shown->asked->tool.info.hex;
    point centre = project(brush, at);
    double reach = side * (hex ? 0.6 : 0.5);
    for (uint32_t y = fmax(0, centre.y - reach); y < fmin(centre.y + reach, brush->image.height);
         y++)
        for (uint32_t x = fmax(0, centre.x - reach); x < fmin(centre.x + reach, brush->image.width);
             x++) {
            double out =
                hex ? outwardness(brush, (point){x + 0.5 - centre.x, y + 0.5 - centre.y}) : 0;
            bool hatched = hatch != ink && at.stale && (x + y) % 6 < 2;
            bool on_edge = hex ? out > 0.5 - 1.0 / side : !(x % side && y % side);
            if (out <= 0.5 + 1e-9)
                canvas_set(&brush->image, x, y, hatched ? hatch : on_edge ? edge : ink);
        }
}

/* A fence lies along the side that its step crosses; for a diagonal that is only a corner. One that
 * holds one way is drawn inside the cell that can't be left. */
static void paint_fence(void *surface, spot from, spot to, bool both_ways) {
    painter *brush = surface;
    point a = project(brush, from), b = project(brush, to), step = {b.x - a.x, b.y - a.y};
    bool diagonal = hypot(step.x, step.y) > 1.2 * brush->scale;
    double half = diagonal ? 0 : brush->shown->asked->tool.info.hex ? 0.25 / HEX_PITCH : 0.5;
    double along = both_ways || diagonal ? 0.5 : 0.42;
    point middle = {a.x + step.x * along, a.y + step.y * along};
    canvas_line(&brush->image, (point){middle.x - step.y * half, middle.y + step.x * half},
                (point){middle.x + step.y * half, middle.y - step.x * half},
                fmax(1, brush->unit / (diagonal ? 6 : 8)), both_ways ? FENCE : LEDGE);
}

static void paint_disc(painter *brush, spot at, double diameter, colour ink) {
    canvas_line(&brush->image, project(brush, at), project(brush, at), diameter, ink);
}

static void paint_arc(void *surface, spot from, spot to) {
    painter *brush = surface;
    canvas_line(&brush->image, project(brush, from), project(brush, to), fmax(1, brush->unit / 12),
                brush->grid ? LINK : ARC);
    if (brush->grid)
        paint_disc(brush, to, fmax(3, brush->unit / 2), LINK);
}

static void paint_graph_nodes(painter *brush, bool open) {
    double diameter = fmax(2, brush->unit / 2);
    for (pathshm_node node = 0; node < brush->shown->asked->tool.info.node_limit; node++) {
        spot at = scene_spot(brush->shown, node);
        if ((at.kind == SPOT_OPEN) != open)
            continue;
        if (at.stale)
            paint_disc(brush, at, diameter * 1.5 + 2, STALE);
        paint_disc(brush, at, open ? diameter : diameter + 4, spot_colour(brush, at));
    }
}

static void paint_route(painter *brush, route way, double extra, colour ink) {
    double thickness = fmax(2.5, brush->unit / (brush->grid ? 3 : 5));
    for (size_t i = 1; i < way.length; i++) {
        bool jump = scene_has_link(brush->shown, way.nodes[i - 1], way.nodes[i]);
        canvas_line(&brush->image, project(brush, scene_spot(brush->shown, way.nodes[i - 1])),
                    project(brush, scene_spot(brush->shown, way.nodes[i])),
                    (jump ? thickness / 2 : thickness) + extra, ink);
    }
}

static void paint_end(painter *brush, pathshm_node node, colour ink) {
    if (node == PATHSHM_NO_NODE)
        return;
    double diameter = fmax(11, brush->unit * 0.7);
    paint_disc(brush, scene_spot(brush->shown, node), diameter + 4, WHITE);
    paint_disc(brush, scene_spot(brush->shown, node), diameter, ink);
}

static painter fit_to_size(const scene *shown, uint32_t size) {
    const pathshm_info *info = &shown->asked->tool.info;
    painter brush = {.shown = shown,
                     .grid = is_grid(info),
                     .stretch = {scene_shifts_columns(shown) ? HEX_PITCH : 1,
                                 scene_shifts_rows(shown) ? HEX_PITCH : 1}};
    double longer = fmax(shown->extent.x, shown->extent.y);
    if (brush.grid) {
        brush.unit = brush.scale = fmax(info->hex ? 2 : 1, round(size / longer));
        brush.margin = info->hex ? ceil(brush.scale * 0.15) : 0;
    } else {
        brush.margin = fmin(20, size / 4.0);
        brush.scale = longer > 1e-300 ? (size - 2 * brush.margin) / longer : 0;
        brush.unit = fmin(24, size / sqrt(info->nodes) / 2);
    }
    return brush;
}

canvas paint_scene(const scene *shown, uint32_t size) {
    painter brush = fit_to_size(shown, size);
    double width = round(shown->extent.x * brush.scale * brush.stretch.x + 2 * brush.margin);
    double height = round(shown->extent.y * brush.scale * brush.stretch.y + 2 * brush.margin);
    if (width * height > MOST_PIXELS || fmax(width, height) > LONGEST_SIDE) {
        session_refuse(&shown->asked->tool,
                       "a picture of %.0fx%.0f is too large; use --crop or a smaller --size", width,
                       height);
        return brush.image;
    }
    brush.image = canvas_create((uint32_t)width, (uint32_t)height, GROUND);
    for (uint32_t y = 0; y < shown->rows; y++)
        for (uint32_t x = 0; x < shown->columns; x++)
            paint_cell(&brush, x, y);
    scene_visit_fences(shown, paint_fence, &brush);
    scene_visit_arcs(shown, paint_arc, &brush);
    if (!brush.grid) {
        paint_graph_nodes(&brush, true);
        paint_graph_nodes(&brush, false);
    }
    /* Under the shortest path, B*'s route is wider, so that both show where they run together. */
    double wider = shown->exact.length > 0 ? fmax(2, brush.unit / 6) : 0;
    paint_route(&brush, shown->bstar, wider + 2, WHITE);
    paint_route(&brush, shown->exact, 2, WHITE);
    paint_route(&brush, shown->bstar, wider, BSTAR_ROUTE);
    paint_route(&brush, shown->exact, 0, EXACT_ROUTE);
    paint_end(&brush, shown->start, START);
    paint_end(&brush, shown->goal, GOAL);
    return brush.image;
}
