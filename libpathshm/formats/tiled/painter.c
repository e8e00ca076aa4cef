#include "formats/tiled/painter.h"

#include "formats/tiled/data.h"

#include <math.h>
#include <stdlib.h>

#define THIN 0.25          /* with fences, a rectangle up to this many cells thick is a line */
#define WORK_PER_TILE 2048 /* allowed for each tile that is drawn as shapes */

/* How an outline gets onto the screen. */
typedef struct placement {
    double rotation;
    point pivot;
} placement;

/* Something that bars sides is a way through, even in a layer of walls. */
static paint paint_for(painter *brush, const tiled_layer *layer, const traits *found) {
    const uint8_t *value = found->value;
    paint with = {0, value[COST], value[ENTER] | value[SIDES], value[EXIT]};
    if (value[ENTER] == STRAIGHT_HEADINGS && !with.no_exit)
        with = (paint){.marks = MARK_WALL};
    if (value[WALL] || (layer->walls && !with.no_entry && !with.no_exit))
        with.marks |= MARK_WALL;
    if (value[DOOR] || layer->doors)
        with.marks |= MARK_DOOR;
    if (found->unread_sides && !value[WALL])
        brush->unread_sides = found->unread_sides;
    if (brush->by_default && found->unread_wall.name && !with.marks) {
        with.marks |= MARK_UNREAD_PROPERTY;
        brush->unread_wall = found->unread_wall;
    } else if (layer->seems_solid && !with.marks) {
        with.marks |= MARK_UNREAD_LAYER;
        brush->unread_layer = get_text(layer->element, "name");
    }
    return with;
}

static bool changes_map(paint with) {
    return with.marks & (MARK_WALL | MARK_DOOR) || with.cost || with.no_entry || with.no_exit;
}

static double distance(point a, point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static point halfway(point a, point b) {
    return (point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

/* Finds the middle line of a thin rectangle. */
static bool is_thin(const outline *figure, point line[2]) {
    const point *p = figure->points.items;
    for (size_t i = 0; !figure->is_line && figure->points.count == 4 && i < 2; i++) {
        line[0] = halfway(p[i], p[i + 1]);
        line[1] = halfway(p[i + 2], p[(i + 3) % 4]);
        if (fmax(distance(p[i], p[i + 1]), distance(p[i + 2], p[(i + 3) % 4])) <= THIN + 1e-6 &&
            distance(line[0], line[1]) >= 2 * THIN)
            return true;
    }
    return false;
}

static bool runs_on_border(double a, double b, uint32_t cells) {
    return round(a) == round(b) && fabs(a - round(a)) <= SLACK && fabs(b - round(b)) <= SLACK &&
           round(a) > 0 && round(a) < cells;
}

static bool runs_between_cells(const cell_grid *cells, const point *p, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (distance(p[i - 1], p[i]) >= 2 * THIN &&
            (runs_on_border(p[i - 1].x, p[i].x, cells->map->width) ||
             runs_on_border(p[i - 1].y, p[i].y, cells->map->height)))
            return true;
    return false;
}

static pathshm_status draw_in_plane(painter *brush, const outline *figure, paint with) {
    const point *points = figure->points.items;
    size_t count = figure->points.count;
    point middle[2];
    bool thin = is_thin(figure, middle);
    bool wall = (with.marks & (MARK_WALL | MARK_DOOR)) == MARK_WALL;
    if (wall && count > 1 && (thin || figure->is_line)) {
        const point *line = thin ? middle : points;
        brush->drew_fences |= brush->fences;
        if (brush->fences)
            return paint_fence(brush->cells, line, thin ? 2 : count);
        brush->line_between_cells |= runs_between_cells(brush->cells, line, thin ? 2 : count);
    }
    return (figure->is_line ? paint_line : paint_area)(brush->cells, points, count, with);
}

/* Draws the outline if tracing it went well, and frees it. */
static pathshm_status draw(painter *brush, pathshm_status traced, outline *figure, placement at,
                           paint with) {
    turn_outline(figure, at.rotation, at.pivot);
    for (size_t i = 0; i < figure->points.count; i++)
        figure->points.items[i] = screen_to_plane(brush->shape, figure->points.items[i]);
    if (traced == PATHSHM_OK && figure->points.count)
        traced = draw_in_plane(brush, figure, with);
    free(figure->points.items);
    return traced;
}

static pathshm_status draw_footprint(painter *brush, const tile_picture *picture, placement at,
                                     paint with) {
    outline figure = {0};
    return draw(brush, trace_footprint(brush->in, brush->shape, picture, &figure), &figure, at,
                with);
}

/* Where shapes are read, they stand for the tile as a wall, so `with` loses that mark. */
static pathshm_status draw_shapes(painter *brush, const tile_picture *picture, placement at,
                                  paint *with) {
    if (!picture->shapes)
        return PATHSHM_OK;
    if (!brush->shapes) {
        with->marks |= MARK_UNREAD_SHAPE;
        return PATHSHM_OK;
    }
    with->marks &= ~(MARK_WALL | MARK_UNREAD_PROPERTY | MARK_UNREAD_LAYER);
    brush->drew_shapes = true;
    for (size_t i = 0; i < json_array_size(picture->shapes); i++) {
        outline figure = {0};
        TRY(draw(brush, trace_tile_shape(brush->shape, picture, i, &figure), &figure, at,
                 (paint){.marks = MARK_WALL}));
    }
    return PATHSHM_OK;
}

/* Adds the tile's traits to `found`. Leaves `*set` NULL if it can't be read, and is not needed. */
static pathshm_status look_up(painter *brush, tileset **set, uint32_t id, traits *found) {
    bool needed = brush->library->properties->any_wanted || brush->shapes;
    id &= TILE_ID_MASK;
    if (needed && !*set)
        return BAD_FILE(brush->in, 0, "tile %u is in no tileset", id);
    if (needed)
        TRY(need_tileset(brush->library, *set));
    if (!try_tileset(brush->library, *set))
        *set = NULL;
    const tile_entry *entry = *set ? find_tile(*set, id) : NULL;
    if (entry)
        override_traits(found, &entry->own);
    found->value[WALL] |= is_chosen(brush->wall_tiles, id);
    return PATHSHM_OK;
}

static pathshm_status use_tile(painter *brush, const tiled_layer *layer, uint32_t id) {
    tile_use *use = &brush->last;
    tileset *named = find_tileset(brush->library, id & TILE_ID_MASK), *set = named;
    *use = (tile_use){.id = id, .layer = layer, .found = layer->inherited};
    TRY(look_up(brush, &set, id, &use->found));
    use->picture = place_picture(brush->shape, set, id, NULL);
    if (named && !set && *get_text(named->reference, "source") &&
        changes_map(paint_for(brush, layer, &use->found)))
        brush->missing_tileset = get_text(named->reference, "source");
    return PATHSHM_OK;
}

pathshm_status paint_tile(painter *brush, const tiled_layer *layer, spot tile, uint32_t id) {
    if (id != brush->last.id || layer != brush->last.layer)
        TRY(use_tile(brush, layer, id));
    const layout *shape = brush->shape;
    const tile_picture *picture = &brush->last.picture;
    paint with = paint_for(brush, layer, &brush->last.found);
    point corner = tile_corner(shape, tile), shift = layer->offset;
    placement at = {0, {corner.x + shift.x, corner.y + shift.y + shape->tile_size.y}};
    bool small = is_cell_sized(shape, picture);
    if (picture->shapes && brush->shapes)
        brush->cells->max_work += WORK_PER_TILE;
    TRY(draw_shapes(brush, picture, at, &with));
    with.marks |= MARK_TILE;
    if (!small && (changes_map(with) || brush->wall_tiles->none)) {
        bool by_default = brush->big_tiles == BIG_IF_ON_GRID;
        if (by_default ? lies_on_grid(shape, picture) : brush->big_tiles == BIG_TAKE_PICTURE) {
            brush->big_took_picture |= by_default && changes_map(with);
            return draw_footprint(brush, picture, at, with);
        }
        brush->big_took_cell |= by_default && changes_map(with) && shape->kind == ORTHOGONAL;
    }
    if (small && brush->big_tiles != BIG_TAKE_CELL && picture->size.x == shape->tile_size.x &&
        picture->size.y == shape->tile_size.y)
        shift = (point){shift.x + picture->offset.x, shift.y + picture->offset.y};
    paint_cell(brush->cells, tile_to_cell(shape, shifted_tile(shape, tile, shift)), with);
    return PATHSHM_OK;
}

/* An object's traits override its template's, and those its tile's. */
static pathshm_status read_object_traits(painter *brush, const object *thing, traits *found) {
    property_reader *properties = brush->library->properties;
    if (thing->pattern)
        TRY(read_traits(properties, thing->pattern_file, thing->pattern, found));
    return read_traits(properties, thing->in, thing->element, found);
}

static pathshm_status paint_tile_object(painter *brush, const tiled_layer *layer,
                                        const object *thing, tileset *named, placement at) {
    traits found = layer->inherited;
    tileset *set = named;
    TRY(look_up(brush, &set, thing->tile, &found));
    TRY(read_object_traits(brush, thing, &found));
    paint with = paint_for(brush, layer, &found);
    /* Only its tileset knows which point of the picture the position is. */
    if (named && changes_map(with))
        TRY(need_tileset(brush->library, named));
    tile_picture picture = place_picture(brush->shape, set, thing->tile, thing);
    TRY(draw_shapes(brush, &picture, at, &with));
    return with.marks || changes_map(with) ? draw_footprint(brush, &picture, at, with) : PATHSHM_OK;
}

static pathshm_status paint_object(painter *brush, const tiled_layer *layer,
                                   const json_t *element) {
    object thing = {.in = brush->in, .element = element};
    object_template *pattern = NULL;
    if (!json_is_object(element))
        return BAD_FILE(brush->in, 0, "layer \"%.100s\" lists something that is no object",
                        get_text(layer->element, "name"));
    if (*get_text(element, "template")) {
        TRY(load_template(brush->library, get_text(element, "template"), &pattern));
        thing.pattern_file = &pattern->document.file;
        thing.pattern = pattern->object;
    }
    TRY(read_object(&thing));
    point position = object_to_screen(brush->shape, thing.position);
    placement at = {thing.rotation, {position.x + layer->offset.x, position.y + layer->offset.y}};
    if (thing.tile & TILE_ID_MASK) {
        tileset *set = find_tileset(brush->library, thing.tile & TILE_ID_MASK);
        if (pattern && !json_object_get(element, "gid"))
            set = pattern->tiles.reference ? &pattern->tiles : NULL;
        return paint_tile_object(brush, layer, &thing, set, at);
    }
    traits found = layer->inherited;
    TRY(read_object_traits(brush, &thing, &found));
    paint with = paint_for(brush, layer, &found);
    if (!with.marks && !changes_map(with))
        return PATHSHM_OK;
    outline figure = {0};
    pathshm_status traced = trace_object(&thing, &figure);
    for (size_t i = 0; i < figure.points.count; i++)
        figure.points.items[i] = object_to_screen(brush->shape, figure.points.items[i]);
    return draw(brush, traced, &figure, at, with);
}

pathshm_status paint_objects(painter *brush, const tiled_layer *layer) {
    const json_t *list = json_object_get(layer->element, "objects");
    if (!layer->walls && !layer->doors && !brush->library->properties->any_wanted &&
        !brush->shapes && !chooses_numbers(brush->wall_tiles)) {
        brush->unread_objects = layer->seems_solid && json_array_size(list)
                                    ? get_text(layer->element, "name")
                                    : brush->unread_objects;
        return PATHSHM_OK;
    }
    for (size_t i = 0; i < json_array_size(list); i++)
        TRY(paint_object(brush, layer, json_array_get(list, i)));
    return PATHSHM_OK;
}
