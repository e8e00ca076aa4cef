/* One call into the addon. native.ts lists the functions.
 *
 * Arguments are only primitives, typed arrays and the addon's own objects, so no JavaScript runs
 * during a call. Numbers that would be slow to pass as properties go through `exchange`. */
#ifndef PATHSHM_NODE_CALL_H
#define PATHSHM_NODE_CALL_H

#include "../../common/records.h"
#include "values.h"

/* What an external value holds: a handle, a view or a memory. */
typedef struct box {
    void *object; /* NULL once closed */
    void (*destroy)(void *object);
} box;

/* A pathshm_result for JavaScript. Other queries use some of it too. */
typedef struct outcome {
    double value, length, source, target, expanded;
    uint64_t stamp;
} outcome;

/* native.ts sees this as a Float64Array, and names its slots in the same order. */
typedef struct exchange {
    double flags, mode, shape, max_cost, budget, range, reach[3];
    double from[3], to[3];
    outcome found;
} exchange;

enum {
    QUERY_ARGUMENTS = 4,  /* a query's own; then come its options, unless it has none */
    OPTION_ARGUMENTS = 5, /* view, memory, avoid, profile, named view */
};

typedef struct call {
    napi_env env;
    exchange *shared;
    napi_value first;       /* the handle's box, or whatever else comes first */
    const napi_value *args; /* those after it */
    pathshm *handle;
    pathshm_options options;
} call;

typedef enum function_kind {
    FREE,  /* takes no handle */
    PLAIN, /* takes one */
    QUERY  /* and options */
} function_kind;

typedef struct function {
    const char *name;
    function_kind kind;
    napi_value (*run)(call *asked);
} function;

/* Each ends with a NULL name. */
extern const function query_functions[], state_functions[], edit_functions[];

/* Throws if the status is an error. */
bool passes(const call *asked, pathshm_status status);

/* The status as a number, unless it throws. */
napi_value with_status(const call *asked, pathshm_status status);

bool read_node(const call *asked, napi_value value, pathshm_node *node);

box *box_of(napi_env env, napi_value value);

/* The object in a box, unless that is closed. */
void *unbox(napi_env env, napi_value value);

#endif
