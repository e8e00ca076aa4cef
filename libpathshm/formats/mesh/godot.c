/* A NavigationMesh that Godot 3 or 4 saved as text. Their names for the arrays differ:
 *
 *     [gd_resource type="NavigationMesh" format=3]
 *     [resource]
 *     vertices = PackedVector3Array(0, 0, 0, ...)
 *     polygons = [PackedInt32Array(0, 1, 2), ...] */
#include "formats/mesh/fill.h"
#include "formats/mesh/readers.h"
#include "formats/text/number.h"

#include <math.h>
#include <stdlib.h>

#define SPACE " \t\n"
#define DEFAULT_CELL_HEIGHT 0.25

typedef struct godot_reader {
    const source *in;
    const char *at;
    u32_array polygon;
} godot_reader;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Past blank lines and comments. */
static const char *first_statement(const char *text) {
    for (text += strspn(text, SPACE); *text == ';'; text += strspn(text, SPACE))
        text += strcspn(text, "\n");
    return text;
}

bool looks_like_godot(const source *in, const pathshm_read_options *options) {
    (void)options;
    const char *first = first_statement(in->data);
    return starts_with(first, "[gd_resource") || starts_with(first, "[gd_scene");
}

static size_t line_here(const godot_reader *from) {
    return line_of(from->in->data, from->at);
}

/* Finding the line takes a pass over the file, so it is done only for an error. */
static pathshm_status here(const godot_reader *from, pathshm_status status) {
    return status == PATHSHM_OK ? status : soup_placed(from->in, line_here(from), status);
}

static bool take_mark(godot_reader *from, char mark) {
    from->at += strspn(from->at, SPACE);
    bool found = *from->at == mark;
    from->at += found;
    return found;
}

static pathshm_status expected(const godot_reader *from, const char *what) {
    if (!*from->at)
        return BAD_FILE(from->in, 0, "the file is cut off where %s should be", what);
    span found = {from->at, MAX(strcspn(from->at, ",)]" SPACE), 1)};
    return BAD_FILE(from->in, line_here(from), "\"%.*s\" stands where %s should be", SHOWN(found),
                    what);
}

static pathshm_status take_number(godot_reader *from, double *value) {
    from->at += strspn(from->at, SPACE);
    span word = {from->at, strcspn(from->at, ",)" SPACE)};
    if (!parse_number(word, &(number_style){.decimal_point = true}, value))
        return expected(from, "a number");
    from->at += word.length;
    (void)take_mark(from, ',');
    return PATHSHM_OK;
}

static pathshm_status open_array(godot_reader *from, const char *one, const char *other) {
    from->at += strspn(from->at, SPACE);
    const char *name = starts_with(from->at, one) ? one : starts_with(from->at, other) ? other : "";
    from->at += strlen(name);
    return *name && take_mark(from, '(') ? PATHSHM_OK : expected(from, one);
}

static pathshm_status read_vertices(godot_reader *from, soup *mesh) {
    TRY(open_array(from, "PackedVector3Array", "PoolVector3Array"));
    while (!take_mark(from, ')')) {
        double at[3];
        for (unsigned axis = 0; axis < 3; axis++)
            TRY(take_number(from, &at[axis]));
        TRY(here(from, soup_add_vertex(mesh, vec_of(at), from->in->error)));
    }
    return PATHSHM_OK;
}

static pathshm_status read_polygons(godot_reader *from, soup *mesh) {
    const char *typed = "Array[PackedInt32Array](";
    from->at += strspn(from->at, SPACE);
    from->at += starts_with(from->at, typed) ? strlen(typed) : 0;
    if (!take_mark(from, '['))
        return expected(from, "a list of polygons");
    for (; !take_mark(from, ']'); (void)take_mark(from, ',')) {
        TRY(open_array(from, "PackedInt32Array", "PoolIntArray"));
        for (from->polygon.count = 0; !take_mark(from, ')');) {
            double vertex;
            TRY(take_number(from, &vertex));
            if (!(vertex >= 0 && vertex <= UINT32_MAX) || vertex != floor(vertex))
                return BAD_FILE(from->in, line_here(from), "%g is no vertex's number", vertex);
            if (!ARRAY_PUSH(from->polygon, (uint32_t)vertex))
                return NO_MEMORY(from->in);
        }
        TRY(here(from, soup_add_polygon(mesh, from->polygon.items, from->polygon.count, 0, true,
                                        from->in->error)));
    }
    return PATHSHM_OK;
}

/* Moves to the value of a property of the main resource, which is the file's last section. */
static bool find_property(godot_reader *from, const char *name) {
    const char *line = strstr(from->in->data, "[resource]");
    while (line && (line = strchr(line, '\n'))) {
        line++;
        from->at = line + strspn(line, " \t");
        if (!starts_with(from->at, name))
            continue;
        from->at += strlen(name);
        if (take_mark(from, '='))
            return true;
    }
    return false;
}

/* Godot 3 has a slash in the name where Godot 4 has an underscore. */
static pathshm_status read_size(godot_reader *from, const char *name, const char *old_name,
                                double *size) {
    if (!find_property(from, name) && !find_property(from, old_name))
        return PATHSHM_OK;
    TRY(take_number(from, size));
    if (!(*size >= 0 && *size <= MAX_COORDINATE))
        return BAD_FILE(from->in, 0, "%s is %g, and must be 0 to %g", name, *size, MAX_COORDINATE);
    return PATHSHM_OK;
}

static pathshm_status read_resource(godot_reader *from, soup *mesh) {
    const char *first = first_statement(from->in->data), *type = "\"NavigationMesh\"";
    if (starts_with(first, "[gd_scene"))
        return BAD_FILE(from->in, 0,
                        "this is a Godot scene; save its NavigationMesh as a .tres file");
    if (!memmem(first, strcspn(first, "\n"), type, strlen(type)))
        return BAD_FILE(from->in, 0, "this Godot resource is not a NavigationMesh");
    /* Godot takes vertices in one cell for the same. */
    mesh->climb = DEFAULT_CELL_HEIGHT;
    TRY(read_size(from, "cell_height", "cell/height", &mesh->climb));
    TRY(read_size(from, "agent_height", "agent/height", &mesh->agent_height));
    if (!find_property(from, "vertices"))
        return BAD_FILE(from->in, 0,
                        "this NavigationMesh has no vertices; bake it, and save it again");
    TRY(read_vertices(from, mesh));
    return find_property(from, "polygons") ? read_polygons(from, mesh) : PATHSHM_OK;
}

static pathshm_status fill_from_godot(const source *in, soup *mesh) {
    godot_reader from = {.in = in};
    pathshm_status status = read_resource(&from, mesh);
    free(from.polygon.items);
    return status;
}

pathshm_status read_godot(const source *in, const pathshm_read_options *options,
                          pathshm_map **map) {
    (void)options;
    return read_soup(in, fill_from_godot, map);
}
