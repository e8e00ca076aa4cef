#include "objects.h"

#include <pthread.h>
#include <time.h>

/* Differs from that of every process that this one was forked from. */
static unsigned this_process = 1;

static void note_fork(void) {
    this_process++;
}

bool objects_watch_forks(void) {
    return pthread_atfork(NULL, NULL, note_fork) == 0;
}

/* No Python code runs under this lock. A fork finds it free, since Python first stops every thread
 * at a point where it could run some. */
#ifdef Py_GIL_DISABLED
static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
#define LOCK_STATE() pthread_mutex_lock(&state_lock)
#define UNLOCK_STATE() pthread_mutex_unlock(&state_lock)
#else
#define LOCK_STATE() ((void)0)
#define UNLOCK_STATE() ((void)0)
#endif

static void drop_idle(pool *handles) {
    while (handles->idle_count)
        pathshm_detach(handles->idle[--handles->idle_count]);
}

static void pool_close(pool *handles) {
    LOCK_STATE();
    drop_idle(handles);
    pathshm_detach(handles->repairer);
    pathshm_detach(handles->origin.handle);
    handles->repairer = handles->origin.handle = NULL;
    UNLOCK_STATE();
}

static pathshm_status refuse(pathshm_error *error, pathshm_status status, const char *message) {
    snprintf(error->message, sizeof error->message, "%s", message);
    return status;
}

static pathshm_status take(pool *handles, bool repairer, numbering *map, pathshm_error *error) {
    numbering *origin = &handles->origin;
    if (!origin->handle)
        return refuse(error, PATHSHM_BAD_ARGUMENT, "the cache is closed");
    if (repairer && handles->repairing_in == this_process)
        return refuse(error, PATHSHM_BUSY, "another thread is repairing this cache");
    uint64_t generation = origin->info.generation;
    pathshm_status status = numbering_refresh(origin);
    /* Idle handles would keep a replaced map's memory alive. */
    if (origin->info.generation != generation)
        drop_idle(handles);
    *map = *origin;
    if (status == PATHSHM_OK && repairer && handles->repairer)
        map->handle = handles->repairer;
    else if (status == PATHSHM_OK && handles->idle_count)
        map->handle = handles->idle[--handles->idle_count];
    else if (status == PATHSHM_OK)
        status = pathshm_clone(origin->handle, &map->handle);
    if (status != PATHSHM_OK)
        return refuse(error, status, pathshm_last_error(origin->handle));
    if (repairer) {
        handles->repairer = NULL;
        handles->repairing_in = this_process;
    }
    return PATHSHM_OK;
}

bool pool_take(pool *handles, bool repairer, numbering *map) {
    pathshm_error error;
    LOCK_STATE();
    pathshm_status status = take(handles, repairer, map, &error);
    UNLOCK_STATE();
    return status == PATHSHM_OK || fail(status, error.message);
}

void pool_return(pool *handles, bool repairer, const numbering *map) {
    LOCK_STATE();
    bool open = handles->origin.handle != NULL;
    if (repairer)
        handles->repairing_in = 0;
    if (open && repairer)
        handles->repairer = map->handle;
    else if (open && handles->idle_count < POOL_SIZE &&
             map->info.generation == handles->origin.info.generation)
        handles->idle[handles->idle_count++] = map->handle;
    else
        pathshm_detach(map->handle);
    UNLOCK_STATE();
}

static void forget_other_processes(guard *lock) {
    if (lock->process != this_process)
        *lock = (guard){.process = this_process};
}

/* Polls, because a mutex or a condition could be left locked by a fork. */
static void pause_briefly(void) {
    struct timespec span = {.tv_nsec = 20000};
    UNLOCK_STATE();
    WITHOUT_GIL(nanosleep(&span, NULL));
    LOCK_STATE();
}

void guard_share(guard *lock) {
    LOCK_STATE();
    forget_other_processes(lock);
    while (lock->writers)
        pause_briefly();
    lock->readers++;
    UNLOCK_STATE();
}

void guard_own(guard *lock) {
    LOCK_STATE();
    forget_other_processes(lock);
    lock->writers++;
    while (lock->readers || lock->owned)
        pause_briefly();
    lock->owned = true;
    UNLOCK_STATE();
}

void guard_release(guard *lock) {
    LOCK_STATE();
    if (lock->owned)
        lock->writers--;
    else
        lock->readers--;
    lock->owned = false;
    UNLOCK_STATE();
}

pathshm_memory *memory_own(guarded_memory *learnt) {
    LOCK_STATE();
    /* The fork may have caught another thread half way through a change. */
    if (learnt->lock.process != this_process && learnt->lock.owned) {
        pathshm_memory_destroy(learnt->memory);
        learnt->memory = pathshm_memory_create(learnt->trips);
    }
    forget_other_processes(&learnt->lock);
    UNLOCK_STATE();
    guard_own(&learnt->lock);
    return learnt->memory;
}

/* Wraps a copy of `state`. The caller frees what that points to if this fails. */
static PyObject *wrap(const void *state, size_t size, const char *name,
                      PyCapsule_Destructor destroy) {
    void *copy = malloc(size);
    if (!copy)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(memcpy(copy, state, size), name, destroy);
    if (!capsule)
        free(copy);
    return capsule;
}

static void cache_destroy(PyObject *capsule) {
    pool *handles = PyCapsule_GetPointer(capsule, CACHE_CAPSULE);
    pool_close(handles);
    free(handles);
}

PyObject *cache_attach(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name;
    int write;
    double patience;
    if (!PyArg_ParseTuple(arguments, "spd:attach", &name, &write, &patience))
        return NULL;
    pathshm *handle;
    pathshm_error error;
    pathshm_status status;
    WITHOUT_GIL(status =
                    pathshm_attach(name, write ? PATHSHM_WRITE : PATHSHM_READ, &handle, &error));
    if (status != PATHSHM_OK)
        return none_or_error(status, error.message);
    pathshm_set_patience(handle, patience);
    pool handles = {.origin.handle = handle};
    PyObject *capsule = wrap(&handles, sizeof handles, CACHE_CAPSULE, cache_destroy);
    if (!capsule)
        pathshm_detach(handle);
    return capsule;
}

PyObject *cache_close(PyObject *Py_UNUSED(module), PyObject *capsule) {
    pool *handles = PyCapsule_GetPointer(capsule, CACHE_CAPSULE);
    if (!handles)
        return NULL;
    pool_close(handles);
    Py_RETURN_NONE;
}

static void view_destroy(PyObject *capsule) {
    guarded_view *private = PyCapsule_GetPointer(capsule, VIEW_CAPSULE);
    pathshm_view_destroy(private->view);
    free(private);
}

PyObject *view_wrap(pathshm_view *view) {
    guarded_view private = {.view = view};
    PyObject *capsule = wrap(&private, sizeof private, VIEW_CAPSULE, view_destroy);
    if (!capsule)
        pathshm_view_destroy(view);
    return capsule;
}

PyObject *view_clear(PyObject *Py_UNUSED(module), PyObject *capsule) {
    guarded_view *private = PyCapsule_GetPointer(capsule, VIEW_CAPSULE);
    if (!private)
        return NULL;
    guard_own(&private->lock);
    pathshm_view_clear(private->view);
    guard_release(&private->lock);
    Py_RETURN_NONE;
}

static void memory_destroy(PyObject *capsule) {
    guarded_memory *learnt = PyCapsule_GetPointer(capsule, MEMORY_CAPSULE);
    pathshm_memory_destroy(learnt->memory);
    free(learnt);
}

PyObject *memory_create(PyObject *Py_UNUSED(module), PyObject *trips) {
    Py_ssize_t count = PyNumber_AsSsize_t(trips, NULL);
    if (count < 1)
        return PyErr_Occurred()
                   ? NULL
                   : none_or_error(PATHSHM_BAD_ARGUMENT, "a memory holds at least 1 trip");
    guarded_memory learnt = {.memory = pathshm_memory_create(count), .trips = count};
    if (!learnt.memory)
        return PyErr_NoMemory();
    PyObject *capsule = wrap(&learnt, sizeof learnt, MEMORY_CAPSULE, memory_destroy);
    if (!capsule)
        pathshm_memory_destroy(learnt.memory);
    return capsule;
}
