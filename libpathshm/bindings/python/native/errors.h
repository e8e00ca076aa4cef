/* Python's stable ABI, and the library's errors as exceptions. */
#ifndef PATHSHM_PYTHON_ERRORS_H
#define PATHSHM_PYTHON_ERRORS_H

#include <pyconfig.h>

/* Free-threaded Python has no stable ABI. */
#ifndef Py_GIL_DISABLED
#define Py_LIMITED_API 0x030a0000
#endif
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <pathshm.h>
#include <stdbool.h>

#define WITHOUT_GIL(statement)                       \
    do {                                             \
        PyThreadState *paused = PyEval_SaveThread(); \
        statement;                                   \
        PyEval_RestoreThread(paused);                \
    } while (0)

static inline PyObject *module_create(PyModuleDef *definition) {
    PyObject *module = PyModule_Create(definition);
#ifdef Py_GIL_DISABLED
    if (module)
        PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}

/* Raises the exception for a negative status, and returns false. */
static inline bool fail(pathshm_status status, const char *message) {
    PyObject *module = PyImport_ImportModule("pathshm._errors");
    PyObject *error =
        module ? PyObject_CallMethod(module, "error_for", "iy", status, message) : NULL;
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    Py_XDECREF(module);
    return false;
}

static inline PyObject *none_or_error(pathshm_status status, const char *message) {
    return status >= 0 || fail(status, message) ? Py_NewRef(Py_None) : NULL;
}

#endif
