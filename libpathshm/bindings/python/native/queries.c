/* The queries. Each returns its status and plain values, which _queries.py gives their types. */
#include "call.h"

static bool has_value(const call *asked) {
    return asked->status == PATHSHM_OK || asked->status == PATHSHM_PARTIAL;
}

#define ANSWER(asked, value) \
    Py_BuildValue("iN", (asked)->status, has_value(asked) ? (value) : Py_NewRef(Py_None))

static bool read_ends(call *asked, PyObject *const *arguments, pathshm_node ends[2]) {
    return read_node(asked, arguments[0], &ends[0]) && read_node(asked, arguments[1], &ends[1]);
}

static bool read_targets(call *asked, PyObject *const *arguments, pathshm_node *from) {
    return read_node(asked, arguments[0], from) && read_nodes(asked, arguments[1], &asked->given);
}

static PyObject *make_step(call *asked, const void *node) {
    return make_node(asked, *(const pathshm_node *)node);
}

/* To the nearest of the given nodes, if any were read. */
static PyObject *find_path(call *asked, pathshm_node from, pathshm_node to) {
    pathshm *handle = asked->map.handle;
    node_array targets = asked->given;
    pathshm_result result = {.length = FIRST_ROOM};
    pathshm_node *path;
    do {
        size_t room = result.length;
        path = call_scratch(asked, room, sizeof *path);
        if (!path ||
            !ASK(asked, targets.nodes
                            ? pathshm_nearest(handle, from, targets.nodes, targets.count,
                                              &asked->options, path, room, &result)
                            : pathshm_path(handle, from, to, &asked->options, path, room, &result)))
            return NULL;
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    size_t length = has_value(asked) ? result.length : 0;
    return Py_BuildValue(
        "iNdsnKy#K", asked->status, make_tuple(asked, path, length, sizeof *path, make_step),
        length ? result.cost : Py_HUGE_VAL, pathshm_source_name(result.source),
        (Py_ssize_t)result.target, (unsigned long long)result.expanded, (const char *)path,
        (Py_ssize_t)(length * sizeof *path), (unsigned long long)result.stamp);
}

static PyObject *path(call *asked, PyObject *const *arguments) {
    pathshm_node ends[2];
    return read_ends(asked, arguments, ends) ? find_path(asked, ends[0], ends[1]) : NULL;
}

static PyObject *nearest(call *asked, PyObject *const *arguments) {
    pathshm_node from;
    return read_targets(asked, arguments, &from) ? find_path(asked, from, PATHSHM_NO_NODE) : NULL;
}

static PyObject *distance(call *asked, PyObject *const *arguments) {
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
    return status_between(asked, arguments, pathshm_reachable);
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
    pathshm_node source;
    if (!read_node(asked, arguments[0], &source))
        return NULL;
    size_t count = asked->options.max_cost < PATHSHM_NO_LIMIT ? FIRST_ROOM : asked->map.info.nodes;
    pathshm_reached *reached;
    do {
        size_t room = count;
        reached = call_scratch(asked, room, sizeof *reached);
        if (!reached || !ASK(asked, pathshm_flood(asked->map.handle, source, &asked->options,
                                                  reached, room, &count)))
            return NULL;
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    return ANSWER(asked, make_tuple(asked, reached, count, sizeof *reached, make_reached));
}

/* The nodes are a tuple, or the bytes that find_path() gave. Returns the cut, or None, and the
 * stamp. */
static PyObject *check_path(call *asked, PyObject *const *arguments) {
    PyObject *nodes = arguments[0];
    uint64_t stamp = PyLong_AsUnsignedLongLong(arguments[1]);
    if (PyErr_Occurred() || (!PyBytes_Check(nodes) && !read_nodes(asked, nodes, &asked->given)))
        return NULL;
    node_array held = asked->given;
    if (PyBytes_Check(nodes))
        held = (node_array){(void *)PyBytes_AsString(nodes),
                            PyBytes_Size(nodes) / sizeof(pathshm_node)};
    size_t cut;
    if (!ASK(asked, pathshm_check_path(asked->map.handle, held.nodes, held.count, &asked->options,
                                       &stamp, &cut)))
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

const operation query_operations[] = {
    {"path", QUERY, 2, path},
    {"nearest", QUERY, 2, nearest},
    {"distance", QUERY, 2, distance},
    {"next_step", QUERY, 2, next_step},
    {"reachable", QUERY, 2, reachable},
    {"line_of_sight", QUERY, 2, line_of_sight},
    {"distances", QUERY, 2, distances},
    {"flood", QUERY, 1, flood},
    {"check_path", QUERY, 2, check_path},
    {"arcs", QUERY, 1, arcs},
    {0},
};
