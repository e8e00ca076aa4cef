/* Edits, repair, and reading a cache's state. */
#include "call.h"

static bool read_place(call *asked, PyObject *place, pathshm_edit *edit) {
    if (!(PyTuple_Check(place) || PyList_Check(place)) || PySequence_Size(place) != 4)
        return read_node(asked, place, &edit->node);
    long long box[4];
    if (!read_integers(place, box, 4))
        return false;
    const char *fault = edit_set_size(edit, box[2], box[3]);
    return fault ? fail(PATHSHM_BAD_ARGUMENT, fault)
                 : call_passes(asked, node_of_cell(&asked->map, box[0], box[1], &edit->node));
}

static bool read_edit(call *asked, PyObject *given, pathshm_edit *edit) {
    static const char *const actions[] = {ACTION_WORDS, NULL};
    PyObject *word, *place;
    long long cost = 0;
    uint32_t action;
    if (!PyTuple_Check(given)) {
        PyErr_Format(PyExc_TypeError, "an edit is a pathshm.Edit, and not %.100R", given);
        return false;
    }
    if (!PyArg_ParseTuple(given, "OO|L:Edit", &word, &place, &cost) ||
        !read_word(word, "the action", actions, &action))
        return false;
    *edit = (pathshm_edit){.action = PATHSHM_BLOCK + action};
    const char *fault = edit->action == PATHSHM_SET_COST ? edit_set_cost(edit, cost) : NULL;
    return fault ? fail(PATHSHM_BAD_ARGUMENT, fault) : read_place(asked, place, edit);
}

static pathshm_edit *read_edits(call *asked, PyObject *tuple, Py_ssize_t *count) {
    *count = PyTuple_Size(tuple);
    pathshm_edit *edits = *count < 0 ? NULL : call_scratch(asked, *count, sizeof *edits);
    for (Py_ssize_t i = 0; edits && i < *count; i++)
        if (!read_edit(asked, PyTuple_GetItem(tuple, i), &edits[i]))
            return NULL;
    return edits;
}

static bool kept_numbering(const call *asked) {
    return !numbering_has_changed(&asked->map) || fail(PATHSHM_GONE, RENUMBERED_MESSAGE);
}

static PyObject *apply(call *asked, PyObject *const *arguments) {
    Py_ssize_t count;
    uint64_t version;
    const pathshm_edit *edits = read_edits(asked, arguments[0], &count);
    if (!edits || !ASK(asked, pathshm_apply(asked->map.handle, edits, count, &version)) ||
        !kept_numbering(asked))
        return NULL;
    return PyLong_FromUnsignedLongLong(version);
}

static PyObject *view_create(call *asked, PyObject *const *Py_UNUSED(arguments)) {
    pathshm_view *view;
    return call_passes(asked, pathshm_view_create(asked->map.handle, &view)) ? view_wrap(view)
                                                                             : NULL;
}

/* Keeps the GIL, so that no fork sees half an edit. */
static PyObject *view_apply(call *asked, PyObject *const *arguments) {
    Py_ssize_t count;
    guarded_view *private = PyCapsule_GetPointer(arguments[0], VIEW_CAPSULE);
    const pathshm_edit *edits = private ? read_edits(asked, arguments[1], &count) : NULL;
    if (!edits)
        return NULL;
    guard_own(&private->lock);
    pathshm_status status = pathshm_view_apply(asked->map.handle, private->view, edits, count);
    guard_release(&private->lock);
    return call_passes(asked, status) && kept_numbering(asked) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *sync_to(call *asked, PyObject *const *arguments) {
    uint64_t version = PyLong_AsUnsignedLongLong(arguments[0]);
    double seconds = PyErr_Occurred() ? 0 : PyFloat_AsDouble(arguments[1]);
    if (PyErr_Occurred() || !ASK(asked, pathshm_sync(asked->map.handle, version, seconds)))
        return NULL;
    Py_RETURN_NONE;
}

static PyObject *repair(call *asked, PyObject *const *Py_UNUSED(arguments)) {
    return ASK(asked, pathshm_repair(asked->map.handle)) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *repair_wait(call *asked, PyObject *const *arguments) {
    double seconds = PyFloat_AsDouble(arguments[0]);
    if (PyErr_Occurred())
        return NULL;
    pathshm_status status;
    WITHOUT_GIL(status = pathshm_repair_wait(asked->map.handle, seconds));
    return PyBool_FromLong(status == PATHSHM_OK);
}

static PyObject *repair_resign(call *asked, PyObject *const *Py_UNUSED(arguments)) {
    pathshm_repair_resign(asked->map.handle);
    Py_RETURN_NONE;
}

static PyObject *save(call *asked, PyObject *const *arguments) {
    char *file;
    if (PyBytes_AsStringAndSize(arguments[0], &file, NULL) != 0 ||
        !ASK(asked, pathshm_save(asked->map.handle, file)))
        return NULL;
    Py_RETURN_NONE;
}

static PyObject *check(call *asked, PyObject *const *arguments) {
    unsigned flags = arguments[0] == Py_True ? PATHSHM_CHECK_FIX : 0;
    pathshm_check_report report;
    if (!ASK(asked, pathshm_check(asked->map.handle, flags, &report)))
        return NULL;
    return PyLong_FromUnsignedLong(report.regions_fixed);
}

/* A struct becomes a dictionary in one call: its list of fields gives the format, then the values.
 */
#define COUNT_FORMAT(from, field) "sK"
#define FLAG_FORMAT(name, value) "sO"
#define COUNT_VALUE(from, field) , #field, (unsigned long long)(from).field
#define FLAG_VALUE(name, value) , name, (value) ? Py_True : Py_False
#define FORMAT(FIELDS) FIELDS(COUNT_FORMAT, FLAG_FORMAT, unused)
#define VALUES(FIELDS, from) FIELDS(COUNT_VALUE, FLAG_VALUE, from)

static PyObject *info(call *asked, PyObject *const *Py_UNUSED(arguments)) {
    return Py_BuildValue("{" FORMAT(INFO_FIELDS) "}" VALUES(INFO_FIELDS, asked->map.info));
}

static PyObject *stats(call *asked, PyObject *const *Py_UNUSED(arguments)) {
    pathshm_stats now;
    if (!ASK(asked, pathshm_get_stats(asked->map.handle, &now)))
        return NULL;
    return Py_BuildValue("{ss" FORMAT(STATS_FIELDS) "}", "kernel",
                         now.kernel VALUES(STATS_FIELDS, now));
}

static PyObject *node(call *asked, PyObject *const *arguments) {
    pathshm_node which;
    pathshm_node_state state;
    if (!read_node(asked, arguments[0], &which) ||
        !ASK(asked, pathshm_get_node(asked->map.handle, asked->options.view, which, &state)))
        return NULL;
    return Py_BuildValue("{sdsd" FORMAT(NODE_FIELDS) "}", "x", state.x, "y",
                         state.y VALUES(NODE_FIELDS, state));
}

const operation cache_operations[] = {
    {"apply", PLAIN, 1, apply},
    {"view_create", PLAIN, 0, view_create},
    {"view_apply", PLAIN, 2, view_apply},
    {"sync", PLAIN, 2, sync_to},
    {"repair", REPAIR, 0, repair},
    {"repair_wait", REPAIR, 1, repair_wait},
    {"repair_resign", REPAIR, 0, repair_resign},
    {"save", PLAIN, 1, save},
    {"check", PLAIN, 1, check},
    {"info", PLAIN, 0, info},
    {"stats", PLAIN, 0, stats},
    {"node", QUERY, 1, node},
    {0},
};
