/* One call of a method on a cache or a view.
 *
 * Lua errors jump, so whatever a call allocates is a userdata on the stack. And a finaliser may
 * close the cache during any allocation, so the handle is read from it anew for each library call;
 * the library refuses a NULL one. */
#ifndef PATHSHM_LUA_CALL_H
#define PATHSHM_LUA_CALL_H

#include "../common/edit_list.h"
#include "../common/numbering.h"
#include "../common/records.h"
#include "values.h"

#define CACHE_TYPE "pathshm.cache"   /* a numbering */
#define VIEW_TYPE "pathshm.view"     /* a pathshm_view *; its user value is {its cache} */
#define MEMORY_TYPE "pathshm.memory" /* a pathshm_memory * */
#define BUFFER_TYPE "pathshm.buffer" /* a path_buffer */
#define EDITS_TYPE "pathshm.edits"   /* an edit_list, during a call */

#define HANDLE (asked->cache->handle)

typedef struct call {
    lua_State *lua;
    const numbering *cache;
    pathshm_view **view;     /* NULL in a call on a cache */
    pathshm_memory **memory; /* NULL without that option */
    const char *name;        /* of the method */
    pathshm_options options;
    pathshm_status status;
    bool again; /* nothing was done, and the call is to be made anew */
} call;

/* A method leaves its results on the stack, and returns their number. It need not if it has set a
 * negative status. */
typedef struct method {
    const char *name;
    int (*run)(call *asked);
    int options_at; /* a query's options' place among the arguments; 0 for what is not a query */
} method;

/* Each ends with a NULL name. Views have the first four too. */
extern const method query_methods[], pair_methods[], mesh_methods[], edit_methods[],
    state_methods[];

typedef struct path_buffer {
    numbering map; /* that the path is on; without its handle */
    size_t capacity, length;
    pathshm_node nodes[];
} path_buffer;

/* The body of every method, with the `method` as its upvalue. */
int call_method(lua_State *lua);

/* Keeps the status, and tells whether it is OK or PARTIAL. */
bool call_finds(call *asked, pathshm_status status);

/* Raises if the view is closed. */
const pathshm_options *call_options(call *asked);

static inline const char *last_error(const call *asked) {
    return asked->cache->handle ? pathshm_last_error(asked->cache->handle) : "the cache is closed";
}

/* Raises unless the status is PATHSHM_OK. */
static inline void check_status(const call *asked, pathshm_status status) {
    if (status != PATHSHM_OK)
        raise_error(asked->lua, status, last_error(asked));
}

/* A method's results: the value on top if the call found one, else nil; and the status. */
int with_status(call *asked);

/* A method's results: whether the status is OK, and its name. */
int as_truth(call *asked, pathshm_status status);

/* A method's result: true. */
int done(call *asked, pathshm_status status);

/* Reads table[name] or else table[position], if either is there. */
bool read_integer(lua_State *lua, int table, const char *name, int position, lua_Integer *value);
pathshm_node read_node(const call *asked, int index);

/* Pushes the nodes of a list from `first` on, as a userdata. */
pathshm_node *read_nodes(const call *asked, int list, lua_Integer first, size_t *count);
void push_node(const call *asked, pathshm_node node);
void push_nodes(const call *asked, const pathshm_node *nodes, size_t count);
void set_node(const call *asked, const char *name, pathshm_node node);

/* {x, y, z}, by place or by name; a z that is not needed is 0 by default. */
void read_point(lua_State *lua, int index, bool needs_z, double point[3]);
void push_point(lua_State *lua, const double point[3]);
void push_record(lua_State *lua, const field *fields, const void *record);

/* Gives the path on top what every path has besides its nodes. */
void describe_path(const call *asked, const pathshm_result *result);

/* What the queries of those names do on a mesh. */
int mesh_path(call *asked, bool to_nearest);
int mesh_distance(call *asked);
int mesh_reachable(call *asked);
pathshm_status mesh_check_path(call *asked, lua_Integer first, uint64_t *stamp, size_t *cut);

/* Pushes the edits of a list, as a userdata. */
edit_list *read_edits(call *asked, int given);

/* pathshm.caches() */
int list_caches(lua_State *lua);

#endif
