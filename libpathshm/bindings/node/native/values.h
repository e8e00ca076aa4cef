/* Plain values to and from JavaScript, and work in the background, for the addon and its builder.
 * A function that returns false or NULL has thrown. */
#ifndef PATHSHM_NODE_VALUES_H
#define PATHSHM_NODE_VALUES_H

#define NAPI_VERSION 8
#include <node_api.h>

#include <pathshm.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* An Error whose `code` is the status's name, as is Node's custom. */
static inline napi_value make_error(napi_env env, pathshm_status status, const char *message) {
    napi_value code = NULL, text = NULL, error = NULL;
    napi_create_string_utf8(env, pathshm_status_name(status), NAPI_AUTO_LENGTH, &code);
    napi_create_string_utf8(env, message, NAPI_AUTO_LENGTH, &text);
    napi_create_error(env, code, text, &error);
    return error;
}

static inline bool fail(napi_env env, pathshm_status status, const char *message) {
    napi_throw(env, make_error(env, status, message));
    return false;
}

static inline bool wrong_type(napi_env env, const char *message) {
    napi_throw_type_error(env, pathshm_status_name(PATHSHM_BAD_ARGUMENT), message);
    return false;
}

/* Zeroed. */
static inline void *allocate(napi_env env, size_t count, size_t size) {
    void *room = calloc(count ? count : 1, size);
    if (!room)
        fail(env, PATHSHM_NO_MEMORY, "there is no memory for the call");
    return room;
}

static inline bool is_given(napi_env env, napi_value value) {
    napi_valuetype type;
    return napi_typeof(env, value, &type) == napi_ok && type != napi_undefined;
}

static inline napi_value make_number(napi_env env, double number) {
    napi_value value = NULL;
    napi_create_double(env, number, &value);
    return value;
}

static inline napi_value make_text(napi_env env, const char *text) {
    napi_value value = NULL;
    napi_create_string_utf8(env, text ? text : "", NAPI_AUTO_LENGTH, &value);
    return value;
}

static inline bool read_number(napi_env env, napi_value value, double *number) {
    return napi_get_value_double(env, value, number) == napi_ok ||
           wrong_type(env, "expected a number");
}

static inline bool read_id(napi_env env, napi_value value, uint64_t *id) {
    bool fits;
    return (napi_get_value_bigint_uint64(env, value, id, &fits) == napi_ok && fits) ||
           wrong_type(env, "expected an unsigned bigint of 64 bits");
}

/* The caller frees it. */
static inline char *read_text(napi_env env, napi_value value) {
    size_t bytes;
    if (napi_get_value_string_utf8(env, value, NULL, 0, &bytes) != napi_ok) {
        wrong_type(env, "expected a string");
        return NULL;
    }
    char *text = allocate(env, bytes + 1, 1);
    if (!text)
        return NULL;
    napi_get_value_string_utf8(env, value, text, bytes + 1, NULL);
    if (strlen(text) == bytes)
        return text;
    free(text);
    fail(env, PATHSHM_BAD_ARGUMENT, "a name has a null character in it");
    return NULL;
}

typedef struct array {
    void *items;
    size_t count;
} array;

static inline bool read_array(napi_env env, napi_value value, napi_typedarray_type wanted,
                              array *into) {
    napi_typedarray_type type;
    if (napi_get_typedarray_info(env, value, &type, &into->count, &into->items, NULL, NULL) ==
            napi_ok &&
        type == wanted)
        return true;
    return wrong_type(env, wanted == napi_uint32_array    ? "expected a Uint32Array"
                           : wanted == napi_float64_array ? "expected a Float64Array"
                           : wanted == napi_int32_array   ? "expected an Int32Array"
                                                          : "expected a Uint8Array");
}

/* The start of a struct for work that may wait. `run` touches no JavaScript. `finish` makes the
 * promise's value or error, and frees the struct.
 *
 * A task has a thread of its own: libuv has only four, and a few waits on those would hold up the
 * program's files and name lookups. */
typedef struct task {
    void (*run)(struct task *self);
    napi_value (*finish)(napi_env env, struct task *self, bool *failed);
    napi_threadsafe_function pending; /* never called; its release wakes the event loop */
    napi_deferred deferred;
    pthread_t thread;
    bool started;
} task;

static inline void *task_thread(void *data) {
    task *self = data;
    self->run(self);
    napi_release_threadsafe_function(self->pending, napi_tsfn_release);
    return NULL;
}

/* Node also calls this when a worker ends early, and frees the task's handle only afterwards. */
static inline void task_complete(napi_env env, void *data, void *hint) {
    (void)hint;
    task *self = data;
    napi_deferred deferred = self->deferred;
    bool started = self->started, failed;
    if (started)
        pthread_join(self->thread, NULL);
    napi_value answer = self->finish(env, self, &failed);
    if (!started)
        answer = make_error(env, PATHSHM_SYSTEM, "no thread could be started for the call");
    (failed || !started ? napi_reject_deferred : napi_resolve_deferred)(env, deferred, answer);
}

static inline void task_ignore_call(napi_env env, napi_value function, void *context, void *data) {
    (void)env, (void)function, (void)context, (void)data;
}

/* Returns a promise. */
static inline napi_value task_start(napi_env env, task *self) {
    napi_value promise = NULL;
    bool failed;
    if (napi_create_promise(env, &self->deferred, &promise) != napi_ok ||
        napi_create_threadsafe_function(env, NULL, NULL, make_text(env, "pathshm"), 0, 1, self,
                                        task_complete, NULL, task_ignore_call,
                                        &self->pending) != napi_ok) {
        self->finish(env, self, &failed);
        fail(env, PATHSHM_SYSTEM, "Node could not start work in the background");
        return NULL;
    }
    self->started = pthread_create(&self->thread, NULL, task_thread, self) == 0;
    if (!self->started)
        napi_release_threadsafe_function(self->pending, napi_tsfn_release);
    return promise;
}

#endif
