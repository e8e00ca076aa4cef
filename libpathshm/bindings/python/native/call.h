/* One call on a cache: its handle, its options, and nodes to and from Python. A function that
 * returns false or NULL has raised an exception. */
#ifndef PATHSHM_PYTHON_CALL_H
#define PATHSHM_PYTHON_CALL_H

#include "objects.h"

#include "../../common/edit_list.h"
#include "../../common/records.h"

typedef struct node_array {
    pathshm_node *nodes;
    size_t count;
} node_array;

typedef struct call {
    numbering map;
    pathshm_options options;
    guarded_view *private;
    guarded_memory *learnt;
    node_array avoid, given;
    edit_list edits;
    void *scratch, *more;  /* both are freed after the call */
    PyThreadState *thread; /* while the GIL is released */
    pathshm_status status;
    bool again; /* nothing was done, and the call is to be made anew */
} call;

typedef enum operation_kind {
    QUERY, /* takes a view and options after the cache, and is asked again if the map is replaced */
    PLAIN,
    REPAIR /* runs on the handle that keeps the repairer's role */
} operation_kind;

typedef struct operation {
    const char *name;
    operation_kind kind;
    Py_ssize_t arguments; /* those that `run` gets */
    PyObject *(*run)(call *asked, PyObject *const *arguments);
} operation;

/* Each ends with a NULL name. */
extern const operation query_operations[], pair_operations[], mesh_operations[], edit_operations[],
    cache_operations[];

PyObject *call_run(const operation *what, PyObject *const *arguments, Py_ssize_t count);

/* Raises if `status` is an error; an outcome such as "unreachable" passes. */
static inline bool call_passes(call *asked, pathshm_status status) {
    return status >= 0 || fail(status, pathshm_last_error(asked->map.handle));
}

/* Evaluates a library call without the GIL, while the view and memory are held. Keeps its status,
 * and gives what call_passes() does. */
#define ASK(asked, query) (call_pause(asked), call_resume(asked, query))
void call_pause(call *asked);
bool call_resume(call *asked, pathshm_status status);

static inline bool has_value(const call *asked) {
    return asked->status == PATHSHM_OK || asked->status == PATHSHM_PARTIAL;
}

/* The status, and the value or None. */
#define ANSWER(asked, value) \
    Py_BuildValue("iN", (asked)->status, has_value(asked) ? (value) : Py_NewRef(Py_None))

/* Room for `count` items, in place of any given before. It lasts as long as the call. */
void *call_scratch(call *asked, size_t count, size_t size);

bool read_word(PyObject *value, const char *what, const char *const *words, uint32_t *index);
bool read_real(PyObject *value, double *number);
bool read_id(PyObject *value, uint64_t *id);

/* The text lasts as long as the value. */
bool read_text(PyObject *value, const char **text);

/* A z that is not needed is 0 by default. */
bool read_point(PyObject *value, bool needs_z, double point[3]);
bool read_integers(PyObject *sequence, long long *numbers, Py_ssize_t count);
bool read_node(call *asked, PyObject *value, pathshm_node *node);
bool read_nodes(call *asked, PyObject *tuple, node_array *into);
PyObject *make_node(call *asked, pathshm_node node);

/* A tuple of what `make` gives for each of `count` items of `size` bytes. */
PyObject *make_tuple(call *asked, const void *items, size_t count, size_t size,
                     PyObject *(*make)(call *asked, const void *item));

PyObject *make_step(call *asked, const void *node);
PyObject *make_point(const double point[3]);
PyObject *make_record(const field *fields, const void *record);

/* Takes over both, either of which may be NULL, and returns the dictionary. */
PyObject *with_item(PyObject *dictionary, const char *name, PyObject *value);

/* For the library to call with each name of a list. */
void append_name(const char *name, void *list);

/* _core.pyi's Found, for a path of items of `size` bytes. Takes over `links`. */
PyObject *make_found(call *asked, const pathshm_result *result, const void *path, size_t size,
                     PyObject *(*make)(call *asked, const void *item), PyObject *links);

/* What the queries of those names do on a mesh. */
PyObject *mesh_path(call *asked, PyObject *const *arguments, bool to_nearest);
PyObject *mesh_distance(call *asked, PyObject *const *arguments);
PyObject *mesh_reachable(call *asked, PyObject *const *arguments);

#endif
