/* The queries. Each returns its status and plain values, which _queries.py gives their types. */
#include "call.h"

static bool read_ends(call *asked, PyObject *const *arguments, pathshm_node ends[2]) {
    return read_node(asked, arguments[0], &ends[0]) && read_node(asked, arguments[1], &ends[1]);
}

static bool read_targets(call *asked, PyObject *const *arguments, pathshm_node *from) {
    return read_node(asked, arguments[0], from) && read_nodes(asked, arguments[1], &asked->given);
}

/* To the nearest of the given nodes, if any were read. The path is in the call's scratch. */
static bool ask_path(call *asked, pathshm_node from, pathshm_node to, pathshm_result *result) {
    pathshm *handle = asked->map.handle;
    node_array targets = asked->given;
    *result = (pathshm_result){.length = FIRST_ROOM};
    do {
        size_t room = result->length;
        pathshm_node *path = call_scratch(asked, room, sizeof *path);
        if (!path ||
            !ASK(asked, targets.nodes
                            ? pathshm_nearest(handle, from, targets.nodes, targets.count,
                                              &asked->options, path, room, result)
                            : pathshm_path(handle, from, to, &asked->options, path, room, result)))
            return false;
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    return true;
}

static PyObject *find_path(call *asked, pathshm_node from, pathshm_node to) {
    pathshm_result result;
    return ask_path(asked, from, to, &result)
               ? make_found(asked, &result, asked->scratch, sizeof from, make_step, PyTuple_New(0))
               : NULL;
}

/* Makes no object for each node, and gives what a Buffer needs to make one later. */
static PyObject *packed_path(call *asked, PyObject *const *arguments) {
    const numbering *map = &asked->map;
    if (map->info.flags & PATHSHM_MAP_NAMES)
        return none_or_error(PATHSHM_BAD_ARGUMENT, "a buffer can't hold names; use path()");
    pathshm_node ends[2];
    pathshm_result result;
    if (!read_ends(asked, arguments, ends) || !ask_path(asked, ends[0], ends[1], &result))
        return NULL;
    size_t length = has_value(asked) ? result.length : 0;
    return Py_BuildValue("idy#IL", asked->status, length ? result.cost : Py_HUGE_VAL,
                         asked->scratch, (Py_ssize_t)(length * sizeof *ends), map->info.width,
                         map->first_id);
}

static PyObject *path(call *asked, PyObject *const *arguments) {
    if (is_mesh(&asked->map))
        return mesh_path(asked, arguments, false);
    pathshm_node ends[2];
    return read_ends(asked, arguments, ends) ? find_path(asked, ends[0], ends[1]) : NULL;
}

static PyObject *nearest(call *asked, PyObject *const *arguments) {
    if (is_mesh(&asked->map))
        return mesh_path(asked, arguments, true);
    pathshm_node from;
    return read_targets(asked, arguments, &from) ? find_path(asked, from, PATHSHM_NO_NODE) : NULL;
}

static PyObject *distance(call *asked, PyObject *const *arguments) {
    if (is_mesh(&asked->map))
        return mesh_distance(asked, arguments);
    pathshm_node ends[2];
    double cost;
    if (!read_ends(asked, arguments, ends) ||
        !ASK(asked, pathshm_distance(asked->map.handle, ends[0], ends[1], &asked->options, &cost)))
        return NULL;
    return ANSWER(asked, PyFloat_FromDouble(cost));
}

static PyObject *next_step(call *asked, PyObject *const *arguments) {
    pathshm_node ends[2], next;
    if (!read_ends(asked, arguments, ends) ||
        !ASK(asked, pathshm_next_step(asked->map.handle, ends[0], ends[1], &asked->options, &next)))
        return NULL;
    return ANSWER(asked, make_node(asked, next));
}

static PyObject *status_between(call *asked, PyObject *const *arguments,
                                pathshm_status (*query)(pathshm *, pathshm_node, pathshm_node,
                                                        const pathshm_options *)) {
    pathshm_node ends[2];
    if (!read_ends(asked, arguments, ends) ||
        !ASK(asked, query(asked->map.handle, ends[0], ends[1], &asked->options)))
        return NULL;
    return PyLong_FromLong(asked->status);
}

static PyObject *reachable(call *asked, PyObject *const *arguments) {
    return is_mesh(&asked->map) ? mesh_reachable(asked, arguments)
                                : status_between(asked, arguments, pathshm_reachable);
}

static PyObject *line_of_sight(call *asked, PyObject *const *arguments) {
    return status_between(asked, arguments, pathshm_line_of_sight);
}

static PyObject *make_cost(call *Py_UNUSED(asked), const void *item) {
    double cost = *(const double *)item;
    return cost == PATHSHM_NO_COST ? Py_NewRef(Py_None) : PyFloat_FromDouble(cost);
}

static PyObject *distances(call *asked, PyObject *const *arguments) {
    pathshm_node from;
    if (!read_targets(asked, arguments, &from))
        return NULL;
    node_array targets = asked->given;
    double *costs = call_scratch(asked, targets.count, sizeof *costs);
    if (!costs || !ASK(asked, pathshm_distances(asked->map.handle, from, targets.nodes,
                                                targets.count, &asked->options, costs)))
        return NULL;
    return ANSWER(asked, make_tuple(asked, costs, targets.count, sizeof *costs, make_cost));
}

static PyObject *make_reached(call *asked, const void *item) {
    const pathshm_reached *reached = item;
    PyObject *node = make_node(asked, reached->node);
    return node ? Py_BuildValue("NNd", node, make_node(asked, reached->next), reached->cost) : NULL;
}

static PyObject *flood(call *asked, PyObject *const *arguments) {
    node_array *sources = &asked->given;
    if (!read_nodes(asked, arguments[0], sources))
        return NULL;
    size_t count = asked->options.max_cost < PATHSHM_NO_LIMIT ? FIRST_ROOM : asked->map.info.nodes;
    pathshm_reached *reached;
    do {
        size_t room = count;
        reached = call_scratch(asked, room, sizeof *reached);
        if (!reached ||
            !ASK(asked, pathshm_flood_many(asked->map.handle, sources->nodes, sources->count,
                                           &asked->options, reached, room, &count)))
            return NULL;
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    return ANSWER(asked, make_tuple(asked, reached, count, sizeof *reached, make_reached));
}

static PyObject *random_reachable(call *asked, PyObject *const *arguments) {
    pathshm_node from, found;
    uint64_t seed;
    if (!read_node(asked, arguments[0], &from) || !read_id(arguments[1], &seed) ||
        !ASK(asked, pathshm_random_reachable(asked->map.handle, from, &asked->options, seed, &found,
                                             NULL)))
        return NULL;
    return ANSWER(asked, make_node(asked, found));
}

/* The path is a tuple of nodes, or the bytes that make_found() gave. Returns the cut, or None, and
 * the stamp. */
static PyObject *check_path(call *asked, PyObject *const *arguments) {
    pathshm *handle = asked->map.handle;
    bool packed = PyBytes_Check(arguments[0]), on_mesh = is_mesh(&asked->map);
    if (on_mesh && !packed)
        return PyErr_Format(PyExc_TypeError, "on a mesh, a held path is a Path from a query");
    uint64_t stamp;
    if (!read_id(arguments[1], &stamp) ||
        (!packed && !read_nodes(asked, arguments[0], &asked->given)))
        return NULL;
    const void *held = packed ? (void *)PyBytes_AsString(arguments[0]) : asked->given.nodes;
    size_t size = on_mesh ? sizeof(pathshm_place) : sizeof(pathshm_node), cut;
    size_t length = packed ? PyBytes_Size(arguments[0]) / size : asked->given.count;
    if (!ASK(asked,
             on_mesh ? pathshm_mesh_check_path(handle, held, length, &asked->options, &stamp, &cut)
                     : pathshm_check_path(handle, held, length, &asked->options, &stamp, &cut)))
        return NULL;
    return Py_BuildValue("NK",
                         asked->status == PATHSHM_OK ? Py_NewRef(Py_None) : PyLong_FromSize_t(cut),
                         (unsigned long long)stamp);
}

static PyObject *make_arc(call *asked, const void *item) {
    const pathshm_arc *arc = item;
    return Py_BuildValue("Nd", make_node(asked, arc->to), arc->weight);
}

static PyObject *arcs(call *asked, PyObject *const *arguments) {
    pathshm_node node;
    if (!read_node(asked, arguments[0], &node))
        return NULL;
    size_t count = 0;
    pathshm_arc *found;
    do {
        size_t room = count;
        found = call_scratch(asked, room, sizeof *found);
        if (!found || !ASK(asked, pathshm_get_arcs(asked->map.handle, node, found, room, &count)))
            return NULL;
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    return make_tuple(asked, found, count, sizeof *found, make_arc);
}

static PyObject *fences(call *asked, PyObject *const *arguments) {
    pathshm_node from, fenced[8];
    size_t count;
    if (!read_node(asked, arguments[0], &from) ||
        !ASK(asked, pathshm_get_fences(asked->map.handle, from, fenced, &count)))
        return NULL;
    return make_tuple(asked, fenced, count, sizeof *fenced, make_step);
}

static PyObject *node_state(call *asked, PyObject *const *arguments) {
    pathshm_node which;
    pathshm_node_state state;
    if (!read_node(asked, arguments[0], &which) ||
        !ASK(asked, pathshm_get_node_as(asked->map.handle, &asked->options, which, &state)))
        return NULL;
    return make_record(node_fields, &state);
}

const operation query_operations[] = {
    {"path", QUERY, 2, path},
    {"packed_path", QUERY, 2, packed_path},
    {"nearest", QUERY, 2, nearest},
    {"distance", QUERY, 2, distance},
    {"next_step", QUERY, 2, next_step},
    {"reachable", QUERY, 2, reachable},
    {"line_of_sight", QUERY, 2, line_of_sight},
    {"distances", QUERY, 2, distances},
    {"flood", QUERY, 1, flood},
    {"check_path", QUERY, 2, check_path},
    {"arcs", QUERY, 1, arcs},
    {"fences", QUERY, 1, fences},
    {"node", QUERY, 1, node_state},
    {"random_reachable", QUERY, 2, random_reachable},
    {0},
};
