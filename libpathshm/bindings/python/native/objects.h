/* The C state behind Cache, View and Memory. Each is a capsule, and is touched only with the GIL
 * or, in free-threaded Python, with the lock that stands in for it.
 *
 * A handle serves one thread, and calls run without the GIL. So every call takes a handle out of
 * its cache's pool and puts it back afterwards. Closing frees only the handles in the pool, and a
 * forked child never sees those that other threads had taken. */
#ifndef PATHSHM_PYTHON_OBJECTS_H
#define PATHSHM_PYTHON_OBJECTS_H

#include "errors.h"

#include "../../common/numbering.h"

enum {
    POOL_SIZE = 64
};

typedef struct pool {
    numbering origin; /* only cloned; its handle is NULL once the cache is closed */
    pathshm *idle[POOL_SIZE];
    size_t idle_count;
    pathshm *repairer;     /* kept apart, since it has the role */
    unsigned repairing_in; /* the process in which a thread has taken it, as forks count; or 0 */
} pool;

/* A readers' and writer's lock for what is used without the GIL. A fork leaves it free. */
typedef struct guard {
    unsigned process, readers, writers;
    bool owned;
} guard;

typedef struct guarded_view {
    guard lock;
    pathshm_view *view;
} guarded_view;

typedef struct guarded_memory {
    guard lock;
    pathshm_memory *memory;
    size_t trips;
} guarded_memory;

#define CACHE_CAPSULE "pathshm.Cache"
#define VIEW_CAPSULE "pathshm.View"
#define MEMORY_CAPSULE "pathshm.Memory"

bool objects_watch_forks(void);

/* Gives `map` a handle of the caller's own. */
bool pool_take(pool *handles, bool repairer, numbering *map);
void pool_return(pool *handles, bool repairer, const numbering *map);

/* These wait without the GIL. No Python code may run while a guard is held. */
void guard_share(guard *lock);
void guard_own(guard *lock);
void guard_release(guard *lock);
pathshm_memory *memory_own(guarded_memory *learnt);

/* Takes over `view`, also when it fails. */
PyObject *view_wrap(pathshm_view *view);

PyObject *cache_attach(PyObject *module, PyObject *arguments);
PyObject *cache_close(PyObject *module, PyObject *capsule);
PyObject *view_clear(PyObject *module, PyObject *capsule);
PyObject *memory_create(PyObject *module, PyObject *trips);

#endif
