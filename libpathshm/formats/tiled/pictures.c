#include "formats/tiled/pictures.h"

#include "formats/tiled/data.h"

#include <math.h>

/* Where a tile object's position lies in its picture, from 0 to 1 each way. */
static point anchor_of(const layout *shape, const json_t *set) {
    span name = span_of(get_text(set, "objectalignment"));
    if (!name.length || is_one_of(name, "unspecified"))
        return (point){shape->kind == ISOMETRIC ? 0.5 : 0, 1};
    return (point){has_word(name, "left")    ? 0
                   : has_word(name, "right") ? 1
                                             : 0.5,
                   has_word(name, "top")      ? 0
                   : has_word(name, "bottom") ? 1
                                              : 0.5};
}

static point or_else(point given, point fallback) {
    return (point){given.x > 0 ? given.x : fallback.x, given.y > 0 ? given.y : fallback.y};
}

static bool is_transposed(const layout *shape, uint32_t flips) {
    return flips & FLIPPED_DIAGONALLY && shape->kind != HEXAGONAL;
}

tile_picture place_picture(const layout *shape, const tileset *set, uint32_t id,
                           const object *thing) {
    const tile_entry *entry = set ? find_tile(set, id & TILE_ID_MASK) : NULL;
    const json_t *content = set ? set->content : NULL;
    point none = {0, 0}, natural = or_else(set ? set->tile_size : none, shape->tile_size);
    natural = or_else(entry ? entry->size : none, natural);
    point room = natural, anchor = {0, 1};
    if (thing) {
        room = (point){thing->size.x != 0 ? thing->size.x : natural.x,
                       thing->size.y != 0 ? thing->size.y : natural.y};
        anchor = anchor_of(shape, content);
    } else if (is_one_of(span_of(get_text(content, "tilerendersize")), "grid")) {
        room = shape->tile_size;
    }
    point scale = {room.x / natural.x, room.y / natural.y};
    if (is_one_of(span_of(get_text(content, "fillmode")), "preserve-aspect-fit"))
        scale.x = scale.y = fmin(scale.x, scale.y);
    point size = {natural.x * scale.x, natural.y * scale.y};
    if (is_transposed(shape, id)) {
        room = (point){room.y, room.x};
        size = (point){size.y, size.x};
    }
    point offset = set ? (point){set->offset.x * scale.x, set->offset.y * scale.y} : none;
    return (tile_picture){.set = set,
                          .shapes = entry ? entry->shapes : NULL,
                          .flips = id & ~TILE_ID_MASK,
                          .natural = natural,
                          .corner = {offset.x - anchor.x * room.x + (room.x - size.x) / 2,
                                     offset.y - anchor.y * room.y + (room.y - size.y) / 2},
                          .size = size,
                          .offset = offset};
}

bool is_cell_sized(const layout *shape, const tile_picture *picture) {
    return picture->size.x <= shape->tile_size.x && picture->size.y <= shape->tile_size.y;
}

bool lies_on_grid(const layout *shape, const tile_picture *picture) {
    point cell = shape->tile_size;
    return shape->kind == ORTHOGONAL && fmod(picture->corner.x, cell.x) == 0 &&
           fmod(picture->corner.y, cell.y) == 0 && fmod(picture->size.x, cell.x) == 0 &&
           fmod(picture->size.y, cell.y) == 0;
}

pathshm_status trace_footprint(const source *in, const layout *shape, const tile_picture *picture,
                               outline *out) {
    point corner = picture->corner, size = picture->size;
    if (shape->kind == ORTHOGONAL)
        return trace_rectangle(in, corner, size, out);
    /* A tall picture's offset only puts the ground that it shows onto its tile. */
    if (!is_cell_sized(shape, picture))
        corner = (point){corner.x - picture->offset.x, corner.y - picture->offset.y};
    double depth = size.x * shape->tile_size.y / shape->tile_size.x;
    TRY(trace_rectangle(in, (point){corner.x, corner.y + size.y - depth}, (point){size.x, depth},
                        out));
    if (shape->kind == HEXAGONAL || out->is_line)
        return PATHSHM_OK;
    point *corners = out->points.items,
          first = corners[0]; /* the diamond joins its sides' middles */
    for (size_t i = 0; i < 4; i++) {
        point next = i < 3 ? corners[i + 1] : first;
        corners[i] = (point){(corners[i].x + next.x) / 2, (corners[i].y + next.y) / 2};
    }
    return PATHSHM_OK;
}

pathshm_status trace_tile_shape(const layout *shape, const tile_picture *picture, size_t index,
                                outline *out) {
    object thing = {.in = tileset_file(picture->set),
                    .element = json_array_get(picture->shapes, index)};
    TRY(read_object(&thing));
    TRY(trace_object(&thing, out));
    if (out->points.count == 1)
        out->points.count = 0;
    turn_outline(out, thing.rotation, thing.position);
    uint32_t flips = picture->flips;
    for (size_t i = 0; i < out->points.count; i++) {
        point *p = &out->points.items[i];
        *p = (point){p->x / picture->natural.x - 0.5, p->y / picture->natural.y - 0.5};
        if (is_transposed(shape, flips))
            *p = (point){p->y, p->x};
        *p = (point){p->x * picture->size.x * (flips & FLIPPED_ACROSS ? -1 : 1),
                     p->y * picture->size.y * (flips & FLIPPED_DOWN ? -1 : 1)};
    }
    double turn = (flips & FLIPPED_DIAGONALLY ? 60 : 0) + (flips & TURNED_120 ? 120 : 0);
    turn_outline(
        out, shape->kind == HEXAGONAL ? turn : 0,
        (point){picture->corner.x + picture->size.x / 2, picture->corner.y + picture->size.y / 2});
    return PATHSHM_OK;
}
