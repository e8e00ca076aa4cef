/* Repair, named views, and reading a cache's state and its changes. */
#include "call.h"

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

static PyObject *record(call *asked, PyObject *const *arguments) {
    const char *name;
    const field *fields;
    any_record found;
    if (!read_text(arguments[0], &name) ||
        !ASK(asked, record_fetch(asked->map.handle, name, &found, &fields)))
        return NULL;
    return make_record(fields, &found);
}

static PyObject *profiles(call *asked, PyObject *const *Py_UNUSED(arguments)) {
    PyObject *all = PyDict_New();
    pathshm_profile profile;
    for (uint32_t i = 0; all && i < asked->map.info.profiles; i++) {
        if (call_passes(asked, pathshm_get_profile(asked->map.handle, i, &profile)))
            all =
                with_item(all, profile.name,
                          Py_BuildValue("Iy#N", profile.unit_size, (const char *)profile.costs,
                                        (Py_ssize_t)sizeof profile.costs,
                                        PyBool_FromLong(profile.flags & PATHSHM_PROFILE_BY_AREA)));
        else
            Py_CLEAR(all);
    }
    asked->again = numbering_is_stale(&asked->map);
    return all;
}

static PyObject *named_views(call *asked, PyObject *const *Py_UNUSED(arguments)) {
    PyObject *list = PyList_New(0);
    pathshm_status status =
        list ? pathshm_named_view_list(asked->map.handle, append_name, list) : PATHSHM_OK;
    if (PyErr_Occurred() || !call_passes(asked, status))
        Py_CLEAR(list);
    return list;
}

static PyObject *set_named_view(call *asked, PyObject *const *arguments) {
    const char *name;
    bool exists = arguments[1] == Py_True;
    if (!read_text(arguments[0], &name) ||
        !ASK(asked, exists ? pathshm_named_view_create(asked->map.handle, name)
                           : pathshm_named_view_destroy(asked->map.handle, name)))
        return NULL;
    Py_RETURN_NONE;
}

static PyObject *make_change(call *asked, const void *item) {
    const pathshm_change *change = item;
    PyObject *made = make_record(change_fields, change);
    if (made && change_has_node(change))
        made = with_item(made, "node", make_node(asked, change->node));
    if (made && change->kind == PATHSHM_CHANGE_ARC)
        made = with_item(made, "to", make_node(asked, change->to));
    return made;
}

static bool read_state(PyObject *const *arguments, pathshm_state *state) {
    return read_id(arguments[0], &state->generation) && read_id(arguments[1], &state->version);
}

/* The changes and the state after them: since a state, or with None since the map was built. */
static PyObject *changes(call *asked, PyObject *const *arguments) {
    bool all = arguments[0] == Py_None;
    pathshm_state state = {0};
    if (!all && !read_state(arguments, &state))
        return NULL;
    pathshm_change *found;
    size_t count = 0, room = 16;
    do {
        room = count > 4 * room ? count : 4 * room;
        found = call_scratch(asked, room, sizeof *found);
        if (!found ||
            !ASK(asked, all ? pathshm_list_edits(asked->map.handle, found, room, &count, &state)
                            : pathshm_changes(asked->map.handle, &state, found, room, &count)))
            return NULL;
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    if (asked->status == PATHSHM_BEHIND) {
        fail(asked->status, "the feed no longer reaches back to that state");
        return NULL;
    }
    PyObject *made = make_tuple(asked, found, count, sizeof *found, make_change);
    asked->again = numbering_is_stale(&asked->map);
    return made ? Py_BuildValue("NN", made, make_record(state_fields, &state)) : NULL;
}

static PyObject *wait_for_changes(call *asked, PyObject *const *arguments) {
    pathshm_state state = {0};
    double seconds;
    if (!read_state(arguments, &state) || !read_real(arguments[2], &seconds))
        return NULL;
    pathshm_status status;
    WITHOUT_GIL(status = pathshm_wait(asked->map.handle, &state, seconds));
    if (status != PATHSHM_TIMEOUT && !call_passes(asked, status))
        return NULL;
    return PyBool_FromLong(status == PATHSHM_OK);
}

const operation cache_operations[] = {
    {"sync", PLAIN, 2, sync_to},
    {"repair", REPAIR, 0, repair},
    {"repair_wait", REPAIR, 1, repair_wait},
    {"repair_resign", REPAIR, 0, repair_resign},
    {"save", PLAIN, 1, save},
    {"check", PLAIN, 1, check},
    {"record", PLAIN, 1, record},
    {"profiles", PLAIN, 0, profiles},
    {"named_views", PLAIN, 0, named_views},
    {"set_named_view", PLAIN, 2, set_named_view},
    {"changes", PLAIN, 2, changes},
    {"wait", PLAIN, 3, wait_for_changes},
    {0},
};
