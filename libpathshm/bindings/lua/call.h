/* One call of a method on a cache or a view.
 *
 * Lua errors jump, so whatever a call allocates is a userdata on the stack. And a finaliser may
 * close the cache during any allocation, so the handle is read from it anew for each library call;
 * the library refuses a NULL one. */
#ifndef PATHSHM_LUA_CALL_H
#define PATHSHM_LUA_CALL_H

#include "../common.h"

#include <lauxlib.h>

#define CACHE_TYPE "pathshm.cache"   /* a numbering */
#define VIEW_TYPE "pathshm.view"     /* a pathshm_view *; its user value is its cache */
#define MEMORY_TYPE "pathshm.memory" /* a pathshm_memory * */

typedef struct call {
    lua_State *lua;
    const numbering *cache;
    pathshm_view **view;     /* NULL in a call on a cache */
    pathshm_memory **memory; /* NULL without that option */
    pathshm_options options;
    pathshm_status status;
} call;

/* A method leaves its results on the stack, and returns their number. It need not if it has set a
 * negative status. */
typedef struct method {
    const char *name;
    int (*run)(call *asked);
    int options_at; /* a query's options' place among the arguments; 0 for what is not a query */
} method;

/* Caches and views have both. Each ends with a NULL name. */
extern const method query_methods[], edit_methods[];

/* The body of every method, with the `method` as its upvalue. */
int call_method(lua_State *lua);

/* Keeps the status, and tells whether it is OK or PARTIAL. */
bool call_finds(call *asked, pathshm_status status);

/* Raises if the view is closed. */
const pathshm_options *call_options(call *asked);

/* Raises a mistake of the caller's. Returns other errors as fail, a message and the status. */
int report_error(lua_State *lua, pathshm_status status, const char *message);

/* Raises unless the status is PATHSHM_OK. */
void check_status(const call *asked, pathshm_status status);

/* Pushes a userdata with room for `count` items. */
void *push_array(lua_State *lua, size_t count, size_t size);

/* Reads table[name] or else table[position], if either is there. */
bool read_integer(lua_State *lua, int table, const char *name, int position, lua_Integer *value);
pathshm_node read_node(const call *asked, int index);

/* Pushes the nodes of a list from `first` on, as a userdata. */
pathshm_node *read_nodes(const call *asked, int list, lua_Integer first, size_t *count);
void push_node(const call *asked, pathshm_node node);

static inline void set_count(lua_State *lua, const char *name, uint64_t value) {
    lua_pushinteger(lua, (lua_Integer)value);
    lua_setfield(lua, -2, name);
}

static inline void set_real(lua_State *lua, const char *name, double value) {
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, name);
}

static inline void set_word(lua_State *lua, const char *name, const char *word) {
    lua_pushstring(lua, word);
    lua_setfield(lua, -2, name);
}

static inline void set_flag(lua_State *lua, const char *name, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, name);
}

/* For the lists of fields in common.h, where `lua` is in scope. */
#define SET_COUNT(from, field) set_count(lua, #field, (from).field);
#define SET_FLAG(name, value) set_flag(lua, name, value);

#endif
