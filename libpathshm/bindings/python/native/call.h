/* One call on a cache: its handle, its options, and nodes to and from Python. A function that
 * returns false or NULL has raised an exception. */
#ifndef PATHSHM_PYTHON_CALL_H
#define PATHSHM_PYTHON_CALL_H

#include "objects.h"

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
    void *scratch;
    PyThreadState *thread; /* while the GIL is released */
    pathshm_status status;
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

extern const operation query_operations[], cache_operations[]; /* each ends with a NULL name */

PyObject *call_run(const operation *what, PyObject *const *arguments, Py_ssize_t count);

/* Raises if `status` is an error; an outcome such as "unreachable" passes. */
bool call_passes(call *asked, pathshm_status status);

/* Evaluates a library call without the GIL, while the view and memory are held. Keeps its status,
 * and gives what call_passes() does. */
#define ASK(asked, query) (call_pause(asked), call_resume(asked, query))
void call_pause(call *asked);
bool call_resume(call *asked, pathshm_status status);

/* Room for `count` items, in place of any given before. It lasts as long as the call. */
void *call_scratch(call *asked, size_t count, size_t size);

bool read_word(PyObject *value, const char *what, const char *const *words, uint32_t *index);
bool read_integers(PyObject *sequence, long long *numbers, Py_ssize_t count);
bool read_node(call *asked, PyObject *value, pathshm_node *node);
bool read_nodes(call *asked, PyObject *tuple, node_array *into);
PyObject *make_node(call *asked, pathshm_node node);

/* A tuple of what `make` gives for each of `count` items of `size` bytes. */
PyObject *make_tuple(call *asked, const void *items, size_t count, size_t size,
                     PyObject *(*make)(call *asked, const void *item));

#endif
