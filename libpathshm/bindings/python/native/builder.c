/* pathshm._builder: libpathshm-build. It is a module of its own, so that a process that only
 * queries loads neither METIS nor the readers' libraries. */
#include "errors.h"

#include <pathshm_build.h>

typedef struct job {
    const char *name, *file, *data; /* with `data`, the file is only a label */
    Py_ssize_t bytes;
    pathshm_read_options read;
    pathshm_build_options build;
    pathshm_error error;
} job;

static bool has_read_options(const pathshm_read_options *read) {
    return read->flags || read->format || read->walls || read->doors || read->wall_layers ||
           read->door_layers || read->wall_property || read->door_property || read->cost_property ||
           read->coordinates || read->links;
}

static pathshm_status run(job *asked) {
    pathshm_error *error = &asked->error;
    if (!asked->data && pathshm_is_saved(asked->file)) {
        if (!has_read_options(&asked->read))
            return pathshm_load(asked->name, asked->file, &asked->build, error);
        snprintf(error->message, sizeof error->message,
                 "%s is a saved cache, so the options for reading a map don't apply", asked->file);
        return PATHSHM_BAD_ARGUMENT;
    }
    pathshm_map *map = NULL;
    pathshm_status status = asked->data ? pathshm_map_parse(asked->data, asked->bytes, asked->file,
                                                            &asked->read, &map, error)
                                        : pathshm_map_read(asked->file, &asked->read, &map, error);
    if (status == PATHSHM_OK)
        status = pathshm_build(asked->name, map, &asked->build, error);
    pathshm_map_destroy(map);
    return status;
}

/* The "I" format would wrap a number that is out of range. */
static int read_count(PyObject *value, void *count) {
    if (value == Py_None)
        return true;
    long long number = PyLong_AsLongLong(value);
    if (!PyErr_Occurred() && (number < 0 || number >= UINT32_MAX))
        PyErr_Format(PyExc_ValueError, "%R is out of range for an option of a build", value);
    *(uint32_t *)count = (uint32_t)number;
    return !PyErr_Occurred();
}

static PyObject *build(PyObject *Py_UNUSED(module), PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"",
                            "",
                            "",
                            "format",
                            "walls",
                            "doors",
                            "wall_layers",
                            "door_layers",
                            "wall_property",
                            "door_property",
                            "cost_property",
                            "coordinates",
                            "links",
                            "costs",
                            "replace",
                            "open_walls",
                            "moves",
                            "region_size",
                            "threads",
                            "queue_size",
                            "permissions",
                            "group",
                            NULL};
    job asked = {.read = PATHSHM_READ_OPTIONS_INIT, .build = PATHSHM_BUILD_OPTIONS_INIT};
    pathshm_read_options *read = &asked.read;
    pathshm_build_options *shape = &asked.build;
    int costs = 0, replace = 0, open_walls = 0;
    if (!PyArg_ParseTupleAndKeywords(
            arguments, keywords, "syz#|$zzzzzzzzyypppO&O&O&O&O&O&:build", names, &asked.name,
            &asked.file, &asked.data, &asked.bytes, &read->format, &read->walls, &read->doors,
            &read->wall_layers, &read->door_layers, &read->wall_property, &read->door_property,
            &read->cost_property, &read->coordinates, &read->links, &costs, &replace, &open_walls,
            read_count, &shape->moves, read_count, &shape->region_size, read_count, &shape->threads,
            read_count, &shape->queue_size, read_count, &shape->permissions, read_count,
            &shape->group))
        return NULL;
    read->flags = (costs ? PATHSHM_READ_COSTS : 0) | (asked.data ? PATHSHM_READ_BARE : 0);
    shape->flags =
        (replace ? PATHSHM_BUILD_REPLACE : 0) | (open_walls ? PATHSHM_BUILD_OPEN_WALLS : 0);
    pathshm_status status;
    WITHOUT_GIL(status = run(&asked));
    return none_or_error(status, asked.error.message);
}

static PyMethodDef functions[] = {
    {"build", (PyCFunction)(void (*)(void))build, METH_VARARGS | METH_KEYWORDS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pathshm._builder",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__builder(void);

PyMODINIT_FUNC PyInit__builder(void) {
    return PyModuleDef_Init(&definition);
}
