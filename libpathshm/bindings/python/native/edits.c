/* Edits, to a cache or to a view. */
#include "call.h"

static bool added(call *asked, pathshm_status status) {
    return asked->edits.fault ? fail(status, asked->edits.fault) : call_passes(asked, status);
}

/* A Selection, or a position for the polygon under it. */
static bool read_selection(PyObject *place, selection *where) {
    *where = (selection){.what = PATHSHM_SELECT_UNDER};
    if (!PyTuple_Check(place) || PyTuple_Size(place) != 3 ||
        !PyUnicode_Check(PyTuple_GetItem(place, 0)))
        return read_point(place, true, where->at);
    PyObject *extent = PyTuple_GetItem(place, 2);
    where->has_extent = extent != Py_None;
    return read_word(PyTuple_GetItem(place, 0), "the kind", selection_words, &where->what) &&
           read_point(PyTuple_GetItem(place, 1), true, where->at) &&
           (!where->has_extent || read_point(extent, true, where->extent));
}

static bool add_place(call *asked, int action, long long cost, PyObject *place) {
    edit_list *list = &asked->edits;
    if (is_mesh(&asked->map) && PySequence_Check(place) && !PyUnicode_Check(place)) {
        selection where;
        return read_selection(place, &where) &&
               added(asked, edit_list_add_selection(list, asked->map.handle, action, cost, &where));
    }
    pathshm_node node;
    if (!(PyTuple_Check(place) || PyList_Check(place)) || PySequence_Size(place) != 4)
        return read_node(asked, place, &node) &&
               added(asked, edit_list_add(list, action, cost, node, NULL));
    long long box[4];
    return read_integers(place, box, 4) &&
           call_passes(asked, node_of_cell(&asked->map, box[0], box[1], &node)) &&
           added(asked, edit_list_add(list, action, cost, node, box + 2));
}

static bool add_arc(call *asked, PyObject *given) {
    PyObject *word, *from, *to;
    pathshm_arc_edit arc = {0};
    int one_way;
    uint32_t action;
    if (!PyArg_ParseTuple(given, "OOOdp:ArcEdit", &word, &from, &to, &arc.weight, &one_way) ||
        !read_word(word, "the action", arc_action_words, &action) ||
        !read_node(asked, from, &arc.from) || !read_node(asked, to, &arc.to))
        return false;
    arc.action = action;
    arc.flags = one_way ? PATHSHM_ONE_WAY : 0;
    return added(asked, edit_list_add_arc(&asked->edits, arc));
}

static bool add_edit(call *asked, PyObject *given) {
    PyObject *word, *place;
    long long cost = 0;
    uint32_t action;
    if (!PyTuple_Check(given)) {
        PyErr_Format(PyExc_TypeError, "an edit is a pathshm.Edit, and not %.100R", given);
        return false;
    }
    if (PyTuple_Size(given) == 5)
        return add_arc(asked, given);
    return PyArg_ParseTuple(given, "OO|L:Edit", &word, &place, &cost) &&
           read_word(word, "the action", action_words, &action) &&
           add_place(asked, (int)action, cost, place);
}

static bool read_edits(call *asked, PyObject *tuple, bool with_arcs) {
    Py_ssize_t count = PyTuple_Size(tuple), taken = 0;
    while (taken < count && add_edit(asked, PyTuple_GetItem(tuple, taken)))
        taken++;
    return taken == count && (with_arcs || !asked->edits.arc_count ||
                              fail(PATHSHM_BAD_ARGUMENT, PRIVATE_BATCH_MESSAGE));
}

/* The batch is for the map that its places were read on. If that is gone, they are read again. */
static PyObject *apply(call *asked, PyObject *const *arguments) {
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    uint64_t generation = asked->map.info.generation, version;
    if ((arguments[1] != Py_None && !read_text(arguments[1], &batch.named_view)) ||
        (arguments[2] != Py_None && !read_id(arguments[2], &generation)) ||
        (arguments[3] != Py_None && !read_id(arguments[3], &batch.version)))
        return NULL;
    if (generation != asked->map.info.generation)
        return none_or_error(PATHSHM_GONE, OTHER_MAP_MESSAGE);
    batch.generation = generation;
    if (read_edits(asked, arguments[0], true) &&
        ASK(asked, edit_list_apply(&asked->edits, asked->map.handle, batch, &version)))
        return PyLong_FromUnsignedLongLong(version);
    asked->again = arguments[3] == Py_None && numbering_is_stale(&asked->map);
    return NULL;
}

static PyObject *would_cut(call *asked, PyObject *const *arguments) {
    size_t cut;
    if (!read_edits(asked, arguments[0], true) || !read_nodes(asked, arguments[1], &asked->given) ||
        !ASK(asked, edit_list_would_cut(&asked->edits, asked->map.handle, asked->given.nodes,
                                        asked->given.count, &asked->options, &cut)))
        return NULL;
    if (asked->status == PATHSHM_CUT)
        return Py_BuildValue("in", PATHSHM_OK, (Py_ssize_t)cut);
    return Py_BuildValue("iO", asked->status, Py_None);
}

static PyObject *view_create(call *asked, PyObject *const *Py_UNUSED(arguments)) {
    pathshm_view *view;
    return call_passes(asked, pathshm_view_create(asked->map.handle, &view)) ? view_wrap(view)
                                                                             : NULL;
}

/* With the nodes to avoid if any were read, else with the edits. It keeps the GIL, so that no fork
 * sees half a change. */
static PyObject *change_view(call *asked, PyObject *capsule) {
    guarded_view *private = PyCapsule_GetPointer(capsule, VIEW_CAPSULE);
    if (!private)
        return NULL;
    pathshm *handle = asked->map.handle;
    guard_own(&private->lock);
    pathshm_status status =
        asked->avoid.nodes
            ? pathshm_view_avoid(handle, private->view, asked->avoid.nodes, asked->avoid.count)
            : pathshm_view_apply(handle, private->view, asked->edits.edits, asked->edits.count);
    guard_release(&private->lock);
    if (!call_passes(asked, status))
        return NULL;
    return none_or_error(numbering_has_changed(&asked->map) ? PATHSHM_GONE : PATHSHM_OK,
                         RENUMBERED_MESSAGE);
}

static PyObject *view_apply(call *asked, PyObject *const *arguments) {
    return read_edits(asked, arguments[1], false) ? change_view(asked, arguments[0]) : NULL;
}

static PyObject *view_avoid(call *asked, PyObject *const *arguments) {
    return read_nodes(asked, arguments[1], &asked->avoid) ? change_view(asked, arguments[0]) : NULL;
}

const operation edit_operations[] = {
    {"apply", PLAIN, 4, apply},
    {"would_cut", QUERY, 2, would_cut},
    {"view_create", PLAIN, 0, view_create},
    {"view_apply", PLAIN, 2, view_apply},
    {"view_avoid", PLAIN, 2, view_avoid},
    {0},
};
