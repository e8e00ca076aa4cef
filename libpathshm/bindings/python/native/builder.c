/* pathshm._builder: libpathshm-build. It is a module of its own, so that a process that only
 * queries loads neither METIS nor the readers' libraries. */
#include "errors.h"

#include "../../common/recipe.h"

/* _build.py has turned all that is not a number into bytes. */
static bool set(recipe *job, PyObject *pair) {
    const char *name;
    PyObject *value;
    if (!PyArg_ParseTuple(pair, "sO", &name, &value))
        return false;
    const field *which = recipe_field(name);
    if (!which) {
        PyErr_Format(PyExc_TypeError, "'%s' is not an option of a build", name);
        return false;
    }
    bool taken;
    if (field_takes_number(which)) {
        double number =
            which->kind == FIELD_FLAG ? PyObject_IsTrue(value) : PyFloat_AsDouble(value);
        taken = !PyErr_Occurred() && recipe_set_number(job, which, number);
    } else if (PyBytes_Check(value)) {
        taken = recipe_set_bytes(job, which, PyBytes_AsString(value), PyBytes_Size(value));
    } else {
        taken = PyErr_Format(PyExc_TypeError, "%s must be a string, and not %.100R", name, value);
    }
    return taken || (!PyErr_Occurred() && fail(PATHSHM_BAD_ARGUMENT, job->error.message));
}

static PyObject *build(PyObject *Py_UNUSED(module), PyObject *settings) {
    recipe job;
    recipe_init(&job);
    Py_ssize_t count = PyTuple_Size(settings), taken = 0;
    while (taken < count && set(&job, PyTuple_GetItem(settings, taken)))
        taken++;
    PyObject *notes = NULL;
    if (taken == count) {
        pathshm_status status;
        WITHOUT_GIL(status = recipe_run(&job));
        if (status == PATHSHM_OK || fail(status, job.error.message))
            notes = Py_BuildValue("yy", job.warnings ? job.warnings : "", job.dropped);
    }
    recipe_free(&job);
    return notes;
}

static PyMethodDef functions[] = {{"build", build, METH_O, NULL}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pathshm._builder", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__builder(void);

PyMODINIT_FUNC PyInit__builder(void) {
    return module_create(&definition);
}
