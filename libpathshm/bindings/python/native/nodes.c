/* Values from Python and back: a cell is (x, y), a graph's node its id or its name. */
#include "call.h"

bool read_word(PyObject *value, const char *what, const char *const *words, uint32_t *index) {
    char known[128] = "";
    for (*index = 0; words[*index]; ++*index)
        if (*words[*index] && PyUnicode_Check(value) &&
            PyUnicode_CompareWithASCIIString(value, words[*index]) == 0)
            return true;
    for (size_t i = 0, used = 0; words[i]; i++)
        if (*words[i])
            used +=
                snprintf(known + used, sizeof known - used, "%s'%s'", used ? ", " : "", words[i]);
    PyErr_Format(PyExc_ValueError, "%s is %R, and not one of %s", what, value, known);
    return false;
}

bool read_real(PyObject *value, double *number) {
    *number = PyFloat_AsDouble(value);
    return !PyErr_Occurred();
}

bool read_id(PyObject *value, uint64_t *id) {
    *id = PyLong_AsUnsignedLongLong(value);
    return !PyErr_Occurred();
}

bool read_text(PyObject *value, const char **text) {
    Py_ssize_t bytes;
    if (!PyUnicode_Check(value)) {
        PyErr_Format(PyExc_TypeError, "a name is a str, and not %.100R", value);
        return false;
    }
    *text = PyUnicode_AsUTF8AndSize(value, &bytes);
    return *text && (strlen(*text) == (size_t)bytes ||
                     fail(PATHSHM_BAD_ARGUMENT, "a name has a null character in it"));
}

bool read_point(PyObject *value, bool needs_z, double point[3]) {
    Py_ssize_t size = PySequence_Check(value) ? PySequence_Size(value) : 0;
    bool read = size == 3 || (size == 2 && !needs_z);
    if (!read) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError, "a position is (x, y, z), and not %.100R", value);
    }
    point[2] = 0;
    for (Py_ssize_t i = 0; read && i < size; i++) {
        PyObject *item = PySequence_GetItem(value, i);
        read = item && read_real(item, &point[i]);
        Py_XDECREF(item);
    }
    return read;
}

bool read_integers(PyObject *sequence, long long *numbers, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = PySequence_GetItem(sequence, i);
        numbers[i] = item ? PyLong_AsLongLong(item) : -1;
        Py_XDECREF(item);
        if (numbers[i] == -1 && PyErr_Occurred())
            return false;
    }
    return true;
}

static bool read_name(call *asked, PyObject *name, pathshm_node *node) {
    PyObject *bytes = PyUnicode_AsEncodedString(name, "utf-8", "surrogateescape");
    char *text;
    bool found = bytes && PyBytes_AsStringAndSize(bytes, &text, NULL) == 0 &&
                 call_passes(asked, pathshm_node_parse(asked->map.handle, text, node));
    Py_XDECREF(bytes);
    return found;
}

bool read_node(call *asked, PyObject *value, pathshm_node *node) {
    long long cell[2];
    if (PyUnicode_Check(value))
        return read_name(asked, value, node);
    if (PySequence_Check(value) && PySequence_Size(value) == 2)
        return read_integers(value, cell, 2) &&
               call_passes(asked, node_of_cell(&asked->map, cell[0], cell[1], node));
    PyErr_Clear();
    if (!PyIndex_Check(value)) {
        PyErr_Format(PyExc_TypeError, "a node is (x, y), an id or a name, and not %.100R", value);
        return false;
    }
    long long id = PyLong_AsLongLong(value);
    return !PyErr_Occurred() && call_passes(asked, node_of_id(&asked->map, id, node));
}

bool read_nodes(call *asked, PyObject *tuple, node_array *into) {
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0)
        return false;
    *into = (node_array){calloc(count + 1, sizeof *into->nodes), count};
    if (!into->nodes)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count; i++)
        if (!read_node(asked, PyTuple_GetItem(tuple, i), &into->nodes[i]))
            return false;
    return true;
}

static PyObject *make_cell(uint32_t x, uint32_t y) {
    PyObject *first = PyLong_FromLong(x), *second = PyLong_FromLong(y);
    PyObject *cell = first && second ? PyTuple_Pack(2, first, second) : NULL;
    Py_XDECREF(first);
    Py_XDECREF(second);
    return cell;
}

PyObject *make_node(call *asked, pathshm_node node) {
    const numbering *map = &asked->map;
    if (has_cells(map))
        return make_cell(node % map->info.width, node / map->info.width);
    if (has_ids(map))
        return PyLong_FromLongLong(map->first_id + node);
    char name[PATHSHM_NAME_MAX];
    if (!call_passes(asked, pathshm_node_name(map->handle, node, name, sizeof name)))
        return NULL;
    return PyUnicode_DecodeUTF8(name, (Py_ssize_t)strlen(name), "surrogateescape");
}

PyObject *make_tuple(call *asked, const void *items, size_t count, size_t size,
                     PyObject *(*make)(call *asked, const void *item)) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *item = make(asked, (const char *)items + i * size);
        if (!item || PyTuple_SetItem(tuple, (Py_ssize_t)i, item) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *make_point(const double point[3]) {
    return Py_BuildValue("ddd", point[0], point[1], point[2]);
}

PyObject *with_item(PyObject *dictionary, const char *name, PyObject *value) {
    if (dictionary && (!value || PyDict_SetItemString(dictionary, name, value) != 0))
        Py_CLEAR(dictionary);
    Py_XDECREF(value);
    return dictionary;
}

static PyObject *make_value(field_value value) {
    switch (value.type) {
    case VALUE_INTEGER:
        return PyLong_FromLongLong(value.integer);
    case VALUE_ID:
        return PyLong_FromUnsignedLongLong(value.integer);
    case VALUE_TRUTH:
        return PyBool_FromLong(value.integer);
    case VALUE_REAL:
        return PyFloat_FromDouble(value.reals[0]);
    case VALUE_POINT:
        return make_point(value.reals);
    case VALUE_TEXT:
        return PyUnicode_DecodeFSDefault(value.text);
    default:
        Py_RETURN_NONE;
    }
}

PyObject *make_record(const field *fields, const void *record) {
    PyObject *dictionary = PyDict_New();
    char hash[HASH_TEXT_SIZE];
    for (; dictionary && fields->name; fields++)
        dictionary =
            with_item(dictionary, fields->name, make_value(field_get(fields, record, hash)));
    return dictionary;
}

void append_name(const char *name, void *list) {
    PyObject *text = PyErr_Occurred() ? NULL : PyUnicode_DecodeFSDefault(name);
    if (text)
        PyList_Append(list, text);
    Py_XDECREF(text);
}

PyObject *make_step(call *asked, const void *node) {
    return make_node(asked, *(const pathshm_node *)node);
}

PyObject *make_found(call *asked, const pathshm_result *result, const void *path, size_t size,
                     PyObject *(*make)(call *asked, const void *item), PyObject *links) {
    size_t length = has_value(asked) ? result->length : 0;
    return Py_BuildValue("iNdsnKy#KN", asked->status, make_tuple(asked, path, length, size, make),
                         length ? result->cost : Py_HUGE_VAL, pathshm_source_name(result->source),
                         (Py_ssize_t)result->target, (unsigned long long)result->expanded, path,
                         (Py_ssize_t)(length * size), (unsigned long long)result->stamp, links);
}
