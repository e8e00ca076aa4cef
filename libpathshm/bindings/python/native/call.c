#include "call.h"

void call_pause(call *asked) {
    if (asked->learnt)
        asked->options.memory = memory_own(asked->learnt);
    if (asked->private)
        guard_share(&asked->private->lock);
    asked->thread = PyEval_SaveThread();
}

bool call_resume(call *asked, pathshm_status status) {
    PyEval_RestoreThread(asked->thread);
    if (asked->private)
        guard_release(&asked->private->lock);
    if (asked->learnt)
        guard_release(&asked->learnt->lock);
    asked->status = status;
    return call_passes(asked, status);
}

void *call_scratch(call *asked, size_t count, size_t size) {
    free(asked->scratch);
    asked->scratch = reallocarray(NULL, count + 1, size);
    return asked->scratch ? asked->scratch : PyErr_NoMemory();
}

static bool read_flag(call *asked, PyObject *value, uint32_t flag) {
    int set = PyObject_IsTrue(value);
    asked->options.flags |= set > 0 ? flag : 0;
    return set >= 0;
}

static bool read_budget(call *asked, PyObject *value) {
    Py_ssize_t budget = PyNumber_AsSsize_t(value, NULL);
    asked->options.budget = budget;
    return !PyErr_Occurred() &&
           (budget > 0 || fail(PATHSHM_BAD_ARGUMENT, "a budget is at least 1; None is no limit"));
}

/* Leaves a tuple among the options, since an iterator would be empty for a second attempt. */
static bool read_avoid(call *asked, PyObject *options, PyObject *name, PyObject *value) {
    PyObject *tuple = PySequence_Tuple(value);
    bool read = tuple && PyDict_SetItem(options, name, tuple) == 0 &&
                read_nodes(asked, tuple, &asked->avoid);
    Py_XDECREF(tuple);
    asked->options.avoid = asked->avoid.nodes;
    asked->options.avoid_count = asked->avoid.count;
    return read;
}

static bool read_memory(call *asked, PyObject *value) {
    PyObject *capsule = PyObject_GetAttrString(value, "_trips");
    asked->learnt = capsule ? PyCapsule_GetPointer(capsule, MEMORY_CAPSULE) : NULL;
    Py_XDECREF(capsule);
    if (!asked->learnt)
        PyErr_SetString(PyExc_TypeError, "memory must be a pathshm.Memory");
    return asked->learnt;
}

static bool read_option(call *asked, PyObject *options, PyObject *name, PyObject *value) {
    enum {
        MODE,
        SHAPE,
        AVOID,
        MAX_COST,
        BUDGET,
        RANGE,
        MEMORY,
        PROFILE,
        NAMED_VIEW,
        REACH
    };

    static const char *const names[] = {"mode",       "shape", "avoid",  "max_cost",
                                        "budget",     "range", "memory", "profile",
                                        "named_view", "reach", NULL};
    const char *text;
    if (!read_text(name, &text))
        return false;
    int option = word_index(names, text), flag = option < 0 ? word_index(flag_words, text) : -1;
    if (flag >= 0)
        return read_flag(asked, value, 1u << flag);
    if (option >= 0 && value == Py_None)
        return true;
    switch (option) {
    case MODE:
        return read_word(value, "mode", mode_words, &asked->options.mode);
    case SHAPE:
        return read_word(value, "shape", shape_words, &asked->options.shape);
    case PROFILE:
        return read_text(value, &asked->options.profile);
    case NAMED_VIEW:
        return read_text(value, &asked->options.named_view);
    case REACH:
        return read_point(value, true, asked->options.reach);
    case AVOID:
        return read_avoid(asked, options, name, value);
    case MAX_COST:
        return read_real(value, &asked->options.max_cost);
    case BUDGET:
        return read_budget(asked, value);
    case RANGE:
        return read_real(value, &asked->options.range);
    case MEMORY:
        return read_memory(asked, value);
    default:
        PyErr_Format(PyExc_TypeError, "%R is not an option of a query", name);
        return false;
    }
}

static bool read_options(call *asked, PyObject *view, PyObject *options) {
    if (view != Py_None) {
        asked->private = PyCapsule_GetPointer(view, VIEW_CAPSULE);
        if (!asked->private)
            return false;
        asked->options.view = asked->private->view;
    }
    PyObject *name, *value;
    for (Py_ssize_t at = 0; PyDict_Next(options, &at, &name, &value);)
        if (!read_option(asked, options, name, value))
            return false;
    return true;
}

PyObject *call_run(const operation *what, PyObject *const *arguments, Py_ssize_t count) {
    Py_ssize_t leading = what->kind == QUERY ? 3 : 1;
    if (count != leading + what->arguments)
        return PyErr_Format(PyExc_TypeError, "wrong number of arguments for %s", what->name);
    pool *handles = PyCapsule_GetPointer(arguments[0], CACHE_CAPSULE);
    for (;;) {
        call asked = {.options = PATHSHM_OPTIONS_INIT};
        if (!handles || !pool_take(handles, what->kind == REPAIR, &asked.map))
            return NULL;
        PyObject *answer = NULL;
        if (what->kind != QUERY || read_options(&asked, arguments[1], arguments[2]))
            answer = what->run(&asked, arguments + leading);
        bool again = asked.again || (what->kind == QUERY && numbering_is_stale(&asked.map));
        pool_return(handles, what->kind == REPAIR, &asked.map);
        free(asked.avoid.nodes);
        free(asked.given.nodes);
        free(asked.more);
        free(asked.scratch);
        edit_list_free(&asked.edits);
        if (!again)
            return answer;
        Py_XDECREF(answer);
        PyErr_Clear();
    }
}
