/* Queries by position. */
#include "call.h"

#define FIRST_CORNERS 256

static bool read_ends(PyObject *const *arguments, double from[3], double to[3]) {
    return read_point(arguments[0], true, from) && read_point(arguments[1], true, to);
}

static PyObject *make_corner(call *Py_UNUSED(asked), const void *place) {
    return make_point(((const pathshm_place *)place)->at);
}

/* The link that leads on from each corner that has one, by the corner's index. */
static PyObject *make_links(call *asked, const pathshm_place *corners, size_t length) {
    PyObject *links = PyList_New(0);
    for (size_t i = 0; links && i < length; i++) {
        if (!(corners[i].flags & PATHSHM_LINK_START))
            continue;
        PyObject *link = Py_BuildValue("nN", (Py_ssize_t)i, make_node(asked, corners[i].node));
        if (!link || PyList_Append(links, link) != 0)
            Py_CLEAR(links);
        Py_XDECREF(link);
    }
    return links;
}

static double *read_points(call *asked, PyObject *tuple, size_t *count) {
    Py_ssize_t size = PyTuple_Size(tuple);
    if (size < 0)
        return NULL;
    *count = size;
    double *points = asked->more = calloc(*count + 1, 3 * sizeof *points);
    if (!points)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; points && i < size; i++)
        if (!read_point(PyTuple_GetItem(tuple, i), true, points + 3 * i))
            return NULL;
    return points;
}

PyObject *mesh_path(call *asked, PyObject *const *arguments, bool to_nearest) {
    pathshm *handle = asked->map.handle;
    double from[3], to[3];
    size_t count = 0;
    if (!read_point(arguments[0], true, from) ||
        !(to_nearest ? !!read_points(asked, arguments[1], &count)
                     : read_point(arguments[1], true, to)))
        return NULL;
    pathshm_result result = {.length = FIRST_CORNERS};
    pathshm_place *corners;
    do {
        size_t room = result.length;
        corners = call_scratch(asked, room, sizeof *corners);
        if (!corners ||
            !ASK(asked, to_nearest ? pathshm_mesh_nearest(handle, from, asked->more, count,
                                                          &asked->options, corners, room, &result)
                                   : pathshm_mesh_path(handle, from, to, &asked->options, corners,
                                                       room, &result)))
            return NULL;
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    PyObject *links = make_links(asked, corners, has_value(asked) ? result.length : 0);
    return links ? make_found(asked, &result, corners, sizeof *corners, make_corner, links) : NULL;
}

PyObject *mesh_distance(call *asked, PyObject *const *arguments) {
    double from[3], to[3], cost;
    if (!read_ends(arguments, from, to) ||
        !ASK(asked, pathshm_mesh_distance(asked->map.handle, from, to, &asked->options, &cost)))
        return NULL;
    return ANSWER(asked, PyFloat_FromDouble(cost));
}

PyObject *mesh_reachable(call *asked, PyObject *const *arguments) {
    double from[3], to[3];
    if (!read_ends(arguments, from, to) ||
        !ASK(asked, pathshm_mesh_reachable(asked->map.handle, from, to, &asked->options)))
        return NULL;
    return PyLong_FromLong(asked->status);
}

static PyObject *make_place(call *asked, const pathshm_place *place) {
    PyObject *node = make_node(asked, place->node);
    return node ? Py_BuildValue("NN", make_point(place->at), node) : NULL;
}

static PyObject *locate(call *asked, PyObject *const *arguments) {
    double at[3];
    pathshm_place place;
    if (!read_point(arguments[0], is_mesh(&asked->map), at) ||
        !ASK(asked, pathshm_locate(asked->map.handle, at, &asked->options, &place)))
        return NULL;
    return ANSWER(asked, make_place(asked, &place));
}

static PyObject *random_point(call *asked, PyObject *const *arguments) {
    double from[3], radius = PATHSHM_NO_LIMIT;
    uint64_t seed;
    pathshm_place place;
    if (!read_point(arguments[0], true, from) ||
        (arguments[1] != Py_None && !read_real(arguments[1], &radius)) ||
        !read_id(arguments[2], &seed) ||
        !ASK(asked, pathshm_mesh_random_point(asked->map.handle, from, radius, seed,
                                              &asked->options, &place)))
        return NULL;
    return ANSWER(asked, make_place(asked, &place));
}

/* A ray that is stopped has an answer too. */
static PyObject *raycast(call *asked, PyObject *const *arguments) {
    double from[3], to[3];
    pathshm_hit hit;
    if (!read_ends(arguments, from, to) ||
        !ASK(asked, pathshm_mesh_raycast(asked->map.handle, from, to, &asked->options, &hit)))
        return NULL;
    if (asked->status != PATHSHM_OK && asked->status != PATHSHM_CUT)
        return Py_BuildValue("iO", asked->status, Py_None);
    PyObject *record = make_record(hit_fields, &hit);
    return Py_BuildValue("iN", asked->status,
                         record ? with_item(record, "node", make_node(asked, hit.place.node))
                                : NULL);
}

static PyObject *make_vertex(call *Py_UNUSED(asked), const void *point) {
    return make_point(point);
}

static PyObject *polygon(call *asked, PyObject *const *arguments) {
    pathshm_node node;
    pathshm_polygon found;
    if (!read_node(asked, arguments[0], &node) ||
        !call_passes(asked, pathshm_mesh_get_polygon(asked->map.handle, node, &found)))
        return NULL;
    PyObject *record = make_record(polygon_fields, &found);
    return record ? with_item(record, "vertices",
                              make_tuple(asked, found.vertices, found.vertex_count,
                                         sizeof *found.vertices, make_vertex))
                  : NULL;
}

const operation mesh_operations[] = {
    {"locate", QUERY, 1, locate},
    {"random_point", QUERY, 3, random_point},
    {"raycast", QUERY, 2, raycast},
    {"polygon", QUERY, 1, polygon},
    {0},
};
