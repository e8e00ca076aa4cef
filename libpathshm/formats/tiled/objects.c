/* Tiled's objects: their shapes, and where those lie on the grid. */
#include "formats/text/number.h"
#include "formats/tiled/tiled.h"

#include <math.h>
#include <stdlib.h>

#define CURVE_POINTS 128
#define MAX_WORK (1ull << 28) /* steps, and 16 more for each cell: seconds, not hours */

typedef struct object {
    tiled_map *tiled;
    const tiled_layer *layer;
    const json_t *element;
    object_template *pattern; /* or NULL */
    traits found;
    point position, size;
    double rotation;
    int64_t tile;
    tileset *set;
    point_array points; /* from `position`, in the units that Tiled has for objects */
    bool is_line;
} object;

/* What the object does not have itself comes from its template. */
static const json_t *owner_of(const object *thing, const char *key) {
    return !thing->pattern || json_object_get(thing->element, key) ? thing->element
                                                                   : thing->pattern->object;
}

static const json_t *get(const object *thing, const char *key) {
    const json_t *value = json_object_get(owner_of(thing, key), key);
    return json_is_false(value) || json_is_null(value) ? NULL : value;
}

static const source *file_of(const object *thing, const char *key) {
    return owner_of(thing, key) == thing->element ? thing->tiled->in
                                                  : &thing->pattern->document.file;
}

static pathshm_status read_fields(object *thing) {
    const struct {
        const char *key;
        double *number;
    } fields[] = {{"x", &thing->position.x},
                  {"y", &thing->position.y},
                  {"width", &thing->size.x},
                  {"height", &thing->size.y},
                  {"rotation", &thing->rotation}};

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *key = fields[i].key;
        TRY(get_number(file_of(thing, key), owner_of(thing, key), key, fields[i].number));
    }
    const json_t *owner = owner_of(thing, "gid");
    TRY(get_whole(file_of(thing, "gid"), owner, "gid", INT32_MIN, &thing->tile));
    thing->tile &= TILE_ID_MASK;
    if (owner == thing->element)
        thing->set = find_tileset(thing->tiled, thing->tile);
    else if (thing->pattern->tiles.reference)
        thing->set = &thing->pattern->tiles;
    return PATHSHM_OK;
}

static pathshm_status read_object_traits(object *thing) {
    tiled_map *tiled = thing->tiled;
    if (thing->tile)
        TRY(add_tile_traits(tiled, thing->set, thing->tile, &thing->found));
    if (thing->pattern)
        TRY(read_traits(tiled, &thing->pattern->document.file, thing->pattern->object,
                        &thing->found));
    return read_traits(tiled, tiled->in, thing->element, &thing->found);
}

static pathshm_status add_point(object *thing, double x, double y) {
    return ARRAY_PUSH(thing->points, (point){x, y}) ? PATHSHM_OK : NO_MEMORY(thing->tiled->in);
}

static pathshm_status add_rectangle(object *thing, point corner, point size) {
    TRY(add_point(thing, corner.x, corner.y));
    thing->is_line = size.x == 0 || size.y == 0;
    if (thing->is_line)
        return size.x == size.y ? PATHSHM_OK
                                : add_point(thing, corner.x + size.x, corner.y + size.y);
    TRY(add_point(thing, corner.x + size.x, corner.y));
    TRY(add_point(thing, corner.x + size.x, corner.y + size.y));
    return add_point(thing, corner.x, corner.y + size.y);
}

/* The object's rectangle with rounded corners: an ellipse, or a capsule. */
static pathshm_status add_rounded(object *thing, point radius) {
    for (int i = 0; i < CURVE_POINTS; i++) {
        double angle = 2 * M_PI * (i + 0.5) / CURVE_POINTS, x = cos(angle), y = sin(angle);
        TRY(add_point(thing, (x > 0 ? thing->size.x - radius.x : radius.x) + x * radius.x,
                      (y > 0 ? thing->size.y - radius.y : radius.y) + y * radius.y));
    }
    return PATHSHM_OK;
}

/* An array of {x, y}, or from XML a string such as "0,0 16,8". */
static pathshm_status add_listed(object *thing, const char *key) {
    static const char separators[] = ", \t\r\n";
    const source *in = file_of(thing, key);
    const json_t *owner = owner_of(thing, key), *list = get(thing, key);
    double pair[2];
    for (size_t i = 0; i < json_array_size(list); i++) {
        pair[0] = pair[1] = 0;
        TRY(get_number(in, json_array_get(list, i), "x", &pair[0]));
        TRY(get_number(in, json_array_get(list, i), "y", &pair[1]));
        TRY(add_point(thing, pair[0], pair[1]));
    }
    const char *text = get_text(owner, key);
    for (text += strspn(text, separators); *text;) {
        for (size_t axis = 0; axis < 2; axis++) {
            span number = {text, strcspn(text, separators)};
            TRY(read_number(in, line_in(owner), number, NULL, "coordinate", &pair[axis]));
            text += number.length + strspn(text + number.length, separators);
        }
        TRY(add_point(thing, pair[0], pair[1]));
    }
    return thing->points.count ? PATHSHM_OK : add_point(thing, 0, 0);
}

/* Where a tile object's position lies in its picture, from 0 to 1 each way. */
static point anchor_of(const tiled_map *tiled, const json_t *set) {
    span name = span_of(get_text(set, "objectalignment"));
    if (!name.length || is_one_of(name, "unspecified"))
        return (point){tiled->isometric ? 0.5 : 0, 1};
    return (point){has_word(name, "left")    ? 0
                   : has_word(name, "right") ? 1
                                             : 0.5,
                   has_word(name, "top")      ? 0
                   : has_word(name, "bottom") ? 1
                                              : 0.5};
}

/* Objects on an isometric map measure both axes in tile heights. */
static point object_unit(const tiled_map *tiled) {
    return tiled->isometric ? (point){tiled->tile_size.y, tiled->tile_size.y} : tiled->tile_size;
}

static pathshm_status add_picture(object *thing) {
    tiled_map *tiled = thing->tiled;
    /* Only the alignment is wanted, so a missing tileset is no reason to refuse the map. */
    const json_t *set =
        thing->set && load_tileset(tiled, thing->set) == PATHSHM_OK ? thing->set->content : NULL;
    point size = thing->size, anchor = anchor_of(tiled, set);
    if (size.x == 0 && !as_number(json_object_get(set, "tilewidth"), &size.x))
        size.x = tiled->tile_size.x;
    if (size.y == 0 && !as_number(json_object_get(set, "tileheight"), &size.y))
        size.y = tiled->tile_size.y;
    if (!tiled->isometric)
        return add_rectangle(thing, (point){-anchor.x * size.x, -anchor.y * size.y}, size);
    /* The picture stands upright, on a diamond as wide as itself. */
    point foot =
        screen_to_cells(tiled, (point){(0.5 - anchor.x) * size.x, (1 - anchor.y) * size.y});
    double unit = object_unit(tiled).x, side = size.x / tiled->tile_size.x;
    return add_rectangle(thing, (point){(foot.x - side) * unit, (foot.y - side) * unit},
                         (point){side * unit, side * unit});
}

static pathshm_status add_shape(object *thing) {
    point half = {thing->size.x / 2, thing->size.y / 2};
    if (thing->tile)
        return add_picture(thing);
    if (get(thing, "polyline") && !json_object_get(thing->element, "polygon")) {
        thing->is_line = true;
        return add_listed(thing, "polyline");
    }
    if (get(thing, "polygon"))
        return add_listed(thing, "polygon");
    if (get(thing, "point"))
        return add_point(thing, 0, 0);
    if (get(thing, "ellipse"))
        return add_rounded(thing, half);
    if (get(thing, "capsule"))
        return add_rounded(thing, (point){fmin(half.x, half.y), fmin(half.x, half.y)});
    return add_rectangle(thing, (point){0, 0}, thing->size);
}

/* Rotations and layer offsets act on the screen, so each point goes there and back. */
static void move_to_cells(object *thing) {
    const tiled_map *tiled = thing->tiled;
    point unit = object_unit(tiled), offset = thing->layer->offset;
    double angle = fmod(thing->rotation, 360) * M_PI / 180, c = cos(angle), s = sin(angle);
    for (size_t i = 0; i < thing->points.count; i++) {
        point p = thing->points.items[i];
        if (tiled->isometric)
            p = (point){(p.x - p.y) * tiled->tile_size.x / (2 * unit.x), (p.x + p.y) / 2};
        p = screen_to_cells(tiled,
                            (point){offset.x + p.x * c - p.y * s, offset.y + p.x * s + p.y * c});
        thing->points.items[i] = (point){p.x + thing->position.x / unit.x - (double)tiled->left,
                                         p.y + thing->position.y / unit.y - (double)tiled->top};
    }
}

static void paint_object_cell(void *context, size_t cell) {
    const object *thing = context;
    paint_cell(thing->tiled->map, cell, thing->layer, &thing->found);
}

static pathshm_status draw(object *thing) {
    tiled_map *tiled = thing->tiled;
    const pathshm_map *map = tiled->map;
    raster target = {map->width, map->height, paint_object_cell,
                     thing,      0,           MAX_WORK + 16 * (uint64_t)map->node_limit};
    target.work = tiled->work + 16 * thing->points.count;
    if (thing->is_line)
        raster_line(&target, thing->points.items, thing->points.count);
    else if (!raster_polygon(&target, thing->points.items, thing->points.count))
        return NO_MEMORY(tiled->in);
    tiled->work = target.work;
    if (target.work > target.max_work)
        return TOO_LARGE(tiled->in, line_in(thing->element),
                         "the objects cover the map too many times over to be drawn");
    return PATHSHM_OK;
}

static pathshm_status paint_object(object *thing) {
    const char *file = get_text(thing->element, "template");
    if (!json_is_object(thing->element))
        return BAD_FILE(thing->tiled->in, 0, "layer \"%.100s\" lists something that is no object",
                        get_text(thing->layer->element, "name"));
    if (*file)
        TRY(load_template(thing->tiled, file, &thing->pattern));
    TRY(read_fields(thing));
    TRY(read_object_traits(thing));
    const uint8_t *value = thing->found.value;
    if (!thing->layer->walls && !thing->layer->doors && !value[WALL] && !value[DOOR] &&
        !value[COST])
        return PATHSHM_OK;
    TRY(add_shape(thing));
    move_to_cells(thing);
    return draw(thing);
}

pathshm_status paint_objects(tiled_map *tiled, const tiled_layer *layer) {
    const json_t *list = json_object_get(layer->element, "objects");
    for (size_t i = 0; i < json_array_size(list); i++) {
        object thing = {.tiled = tiled,
                        .layer = layer,
                        .element = json_array_get(list, i),
                        .found = layer->inherited};
        pathshm_status status = paint_object(&thing);
        free(thing.points.items);
        TRY(status);
    }
    return PATHSHM_OK;
}
