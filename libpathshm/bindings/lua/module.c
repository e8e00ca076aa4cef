/* The module, its three types, and the methods that only a cache has. All state is in userdata. */
#include "call.h"

#include <string.h>

/* Zeroed, so that its finaliser is safe before it is filled. */
static void *push_object(lua_State *lua, size_t size, const char *type) {
    void *object = memset(lua_newuserdatauv(lua, size, 1), 0, size);
    luaL_setmetatable(lua, type);
    return object;
}

static int done(call *asked, pathshm_status status) {
    lua_pushboolean(asked->lua, call_finds(asked, status));
    return 1;
}

static int info(call *asked) {
    lua_State *lua = asked->lua;
    lua_newtable(lua);
    INFO_FIELDS(SET_COUNT, SET_FLAG, asked->cache->info)
    return 1;
}

static int stats(call *asked) {
    lua_State *lua = asked->lua;
    pathshm_stats now;
    if (!call_finds(asked, pathshm_get_stats(asked->cache->handle, &now)))
        return 0;
    lua_newtable(lua);
    STATS_FIELDS(SET_COUNT, SET_FLAG, now)
    set_word(lua, "kernel", now.kernel);
    return 1;
}

static int view(call *asked) {
    lua_State *lua = asked->lua;
    pathshm_view **made = push_object(lua, sizeof(pathshm_view *), VIEW_TYPE);
    lua_pushvalue(lua, 1);
    lua_setiuservalue(lua, -2, 1);
    asked->status = pathshm_view_create(asked->cache->handle, made);
    return 1;
}

static int sync_to(call *asked) {
    uint64_t version = luaL_opt(asked->lua, (uint64_t)luaL_checkinteger, 2, PATHSHM_LATEST);
    double seconds = luaL_optnumber(asked->lua, 3, 60);
    return done(asked, pathshm_sync(asked->cache->handle, version, seconds));
}

static int repair(call *asked) {
    return done(asked, pathshm_repair(asked->cache->handle));
}

static int repair_wait(call *asked) {
    double seconds = luaL_checknumber(asked->lua, 2);
    lua_pushboolean(asked->lua, pathshm_repair_wait(asked->cache->handle, seconds) == PATHSHM_OK);
    return 1;
}

static int resign(call *asked) {
    pathshm_repair_resign(asked->cache->handle);
    return 0;
}

static int save(call *asked) {
    const char *file = luaL_checkstring(asked->lua, 2);
    return done(asked, pathshm_save(asked->cache->handle, file));
}

static const method cache_methods[] = {
    {"info", info, 0},     {"stats", stats, 0},   {"view", view, 0},
    {"sync", sync_to, 0},  {"repair", repair, 0}, {"repair_wait", repair_wait, 0},
    {"resign", resign, 0}, {"save", save, 0},     {0},
};

static int cache_close(lua_State *lua) {
    numbering *cache = luaL_checkudata(lua, 1, CACHE_TYPE);
    pathshm_detach(cache->handle);
    cache->handle = NULL;
    return 0;
}

static int view_clear(lua_State *lua) {
    pathshm_view_clear(*(pathshm_view **)luaL_checkudata(lua, 1, VIEW_TYPE));
    return 0;
}

static int view_close(lua_State *lua) {
    pathshm_view **private = luaL_checkudata(lua, 1, VIEW_TYPE);
    pathshm_view_destroy(*private);
    *private = NULL;
    return 0;
}

static int memory_close(lua_State *lua) {
    pathshm_memory **learnt = luaL_checkudata(lua, 1, MEMORY_TYPE);
    pathshm_memory_destroy(*learnt);
    *learnt = NULL;
    return 0;
}

static int attach(lua_State *lua) {
    static const char *const accesses[] = {[PATHSHM_READ] = "r", [PATHSHM_WRITE] = "w", NULL};
    const char *name = luaL_checkstring(lua, 1);
    int access = luaL_checkoption(lua, 2, "r", accesses);
    double patience = luaL_optnumber(lua, 3, 2);
    numbering *cache = push_object(lua, sizeof *cache, CACHE_TYPE);
    pathshm_error error;
    pathshm_status status = pathshm_attach(name, access, &cache->handle, &error);
    pathshm_set_patience(cache->handle, patience);
    return status == PATHSHM_OK ? 1 : report_error(lua, status, error.message);
}

static int memory(lua_State *lua) {
    lua_Integer trips = luaL_optinteger(lua, 1, 64);
    luaL_argcheck(lua, trips >= 1, 1, "a memory holds at least 1 trip");
    pathshm_memory **made = push_object(lua, sizeof(pathshm_memory *), MEMORY_TYPE);
    *made = pathshm_memory_create((size_t)trips);
    return *made ? 1 : luaL_error(lua, "not enough memory");
}

static void add_methods(lua_State *lua, const method *list) {
    for (; list->name; list++) {
        lua_pushlightuserdata(lua, (void *)list);
        lua_pushcclosure(lua, call_method, 1);
        lua_setfield(lua, -2, list->name);
    }
}

static void set_function(lua_State *lua, const char *name, lua_CFunction function) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
}

/* Leaves the table of the type's methods on the stack. */
static void add_type(lua_State *lua, const char *type, lua_CFunction close) {
    luaL_newmetatable(lua, type);
    set_function(lua, "__gc", close);
    set_function(lua, "__close", close);
    lua_newtable(lua);
    set_function(lua, "close", close);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, "__index");
}

PATHSHM_API int luaopen_pathshm(lua_State *lua);

int luaopen_pathshm(lua_State *lua) {
    luaL_checkversion(lua);
    add_type(lua, CACHE_TYPE, cache_close);
    add_methods(lua, query_methods);
    add_methods(lua, edit_methods);
    add_methods(lua, cache_methods);
    add_type(lua, VIEW_TYPE, view_close);
    add_methods(lua, query_methods);
    add_methods(lua, edit_methods);
    set_function(lua, "clear", view_clear);
    add_type(lua, MEMORY_TYPE, memory_close);
    lua_newtable(lua);
    set_function(lua, "attach", attach);
    set_function(lua, "memory", memory);
    set_word(lua, "version", pathshm_version());
    return 1;
}
