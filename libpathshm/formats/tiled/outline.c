#include "formats/tiled/outline.h"

#include "formats/text/number.h"

#include <math.h>

#define CURVE_POINTS 128

static const json_t *owner_of(const object *thing, const char *key) {
    return !thing->pattern || json_object_get(thing->element, key) ? thing->element
                                                                   : thing->pattern;
}

static const json_t *get(const object *thing, const char *key) {
    const json_t *value = json_object_get(owner_of(thing, key), key);
    return json_is_false(value) || json_is_null(value) ? NULL : value;
}

static const source *file_of(const object *thing, const char *key) {
    return owner_of(thing, key) == thing->element ? thing->in : thing->pattern_file;
}

pathshm_status read_object(object *thing) {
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
    int64_t tile = 0;
    TRY(get_whole(file_of(thing, "gid"), owner_of(thing, "gid"), "gid", INT32_MIN, &tile));
    thing->tile = (uint32_t)tile;
    return PATHSHM_OK;
}

static pathshm_status add_point(const source *in, outline *out, double x, double y) {
    return ARRAY_PUSH(out->points, (point){x, y}) ? PATHSHM_OK : NO_MEMORY(in);
}

pathshm_status trace_rectangle(const source *in, point corner, point size, outline *out) {
    TRY(add_point(in, out, corner.x, corner.y));
    out->is_line = size.x == 0 || size.y == 0;
    if (out->is_line)
        return size.x == size.y ? PATHSHM_OK
                                : add_point(in, out, corner.x + size.x, corner.y + size.y);
    TRY(add_point(in, out, corner.x + size.x, corner.y));
    TRY(add_point(in, out, corner.x + size.x, corner.y + size.y));
    return add_point(in, out, corner.x, corner.y + size.y);
}

/* The object's rectangle with rounded corners: an ellipse, or a capsule. */
static pathshm_status add_rounded(const object *thing, point radius, outline *out) {
    const source *in = thing->in;
    for (int i = 0; i < CURVE_POINTS; i++) {
        double angle = 2 * M_PI * (i + 0.5) / CURVE_POINTS, x = cos(angle), y = sin(angle);
        TRY(add_point(in, out, (x > 0 ? thing->size.x - radius.x : radius.x) + x * radius.x,
                      (y > 0 ? thing->size.y - radius.y : radius.y) + y * radius.y));
    }
    return PATHSHM_OK;
}

/* An array of {x, y}, or from XML a string such as "0,0 16,8". */
static pathshm_status add_listed(const object *thing, const char *key, outline *out) {
    static const char separators[] = ", \t\r\n";
    const source *in = file_of(thing, key);
    const json_t *owner = owner_of(thing, key), *list = get(thing, key);
    double pair[2];
    for (size_t i = 0; i < json_array_size(list); i++) {
        pair[0] = pair[1] = 0;
        TRY(get_number(in, json_array_get(list, i), "x", &pair[0]));
        TRY(get_number(in, json_array_get(list, i), "y", &pair[1]));
        TRY(add_point(in, out, pair[0], pair[1]));
    }
    const char *text = get_text(owner, key);
    for (text += strspn(text, separators); *text;) {
        for (size_t axis = 0; axis < 2; axis++) {
            span number = {text, strcspn(text, separators)};
            TRY(read_number(in, line_in(owner), number, NULL, "coordinate", &pair[axis]));
            text += number.length + strspn(text + number.length, separators);
        }
        TRY(add_point(in, out, pair[0], pair[1]));
    }
    return out->points.count ? PATHSHM_OK : add_point(in, out, 0, 0);
}

pathshm_status trace_object(const object *thing, outline *out) {
    point half = {thing->size.x / 2, thing->size.y / 2};
    out->is_line = get(thing, "polyline") && !json_object_get(thing->element, "polygon");
    if (out->is_line || get(thing, "polygon"))
        return add_listed(thing, out->is_line ? "polyline" : "polygon", out);
    if (get(thing, "point"))
        return add_point(thing->in, out, 0, 0);
    if (get(thing, "ellipse"))
        return add_rounded(thing, half, out);
    if (get(thing, "capsule"))
        return add_rounded(thing, (point){fmin(half.x, half.y), fmin(half.x, half.y)}, out);
    return trace_rectangle(thing->in, (point){0, 0}, thing->size, out);
}

void turn_outline(outline *shape, double degrees, point pivot) {
    double angle = fmod(degrees, 360) * M_PI / 180, c = cos(angle), s = sin(angle);
    for (size_t i = 0; i < shape->points.count; i++) {
        point p = shape->points.items[i];
        shape->points.items[i] = (point){pivot.x + p.x * c - p.y * s, pivot.y + p.x * s + p.y * c};
    }
}
