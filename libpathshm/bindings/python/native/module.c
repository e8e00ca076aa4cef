/* pathshm._core: libpathshm, for the package's own use. _core.pyi lists what it offers. */
#include "call.h"

/* A function that runs an operation has one of these as its `self`. */
typedef struct bound_operation {
    PyMethodDef method;
    const operation *what;
} bound_operation;

static PyObject *run_operation(PyObject *self, PyObject *const *arguments, Py_ssize_t count) {
    const bound_operation *bound = PyCapsule_GetPointer(self, NULL);
    return call_run(bound->what, arguments, count);
}

static void unbind(PyObject *capsule) {
    free(PyCapsule_GetPointer(capsule, NULL));
}

static bool add_operation(PyObject *module, const operation *what) {
    bound_operation *bound = malloc(sizeof *bound);
    PyObject *self = bound ? PyCapsule_New(bound, NULL, unbind) : PyErr_NoMemory();
    if (!bound || !self) {
        free(bound);
        return false;
    }
    *bound = (bound_operation){
        {what->name, (PyCFunction)(void (*)(void))run_operation, METH_FASTCALL, NULL}, what};
    PyObject *function = PyCFunction_New(&bound->method, self);
    bool added = function && PyModule_AddObjectRef(module, what->name, function) == 0;
    Py_XDECREF(function);
    Py_DECREF(self);
    return added;
}

static bool add_operations(PyObject *module, const operation *list) {
    while (list->name && add_operation(module, list))
        list++;
    return !list->name;
}

static PyObject *caches(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing)) {
    pathshm_error error;
    PyObject *list = PyList_New(0);
    pathshm_status status = list ? pathshm_list(append_name, list, &error) : PATHSHM_OK;
    if (PyErr_Occurred() || (status != PATHSHM_OK && !fail(status, error.message)))
        Py_CLEAR(list);
    return list;
}

static PyObject *destroy(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name;
    if (!PyArg_ParseTuple(arguments, "s:destroy", &name))
        return NULL;
    pathshm_error error;
    pathshm_status status;
    WITHOUT_GIL(status = pathshm_destroy(name, &error));
    return none_or_error(status, error.message);
}

static PyMethodDef functions[] = {
    {"attach", cache_attach, METH_VARARGS, NULL},
    {"close", cache_close, METH_O, NULL},
    {"view_clear", view_clear, METH_O, NULL},
    {"memory_create", memory_create, METH_O, NULL},
    {"caches", caches, METH_NOARGS, NULL},
    {"destroy", destroy, METH_VARARGS, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pathshm._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = objects_watch_forks() ? module_create(&definition) : PyErr_NoMemory();
    if (module &&
        (!add_operations(module, query_operations) || !add_operations(module, pair_operations) ||
         !add_operations(module, mesh_operations) || !add_operations(module, edit_operations) ||
         !add_operations(module, cache_operations) ||
         PyModule_AddStringConstant(module, "version", pathshm_version()) != 0))
        Py_CLEAR(module);
    return module;
}
