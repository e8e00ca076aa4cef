/* The module, its types, and the methods for a cache's upkeep. All state is in userdata. */
#include "call.h"

static int view(call *asked) {
    lua_State *lua = asked->lua;
    pathshm_view **made = push_object(lua, sizeof(pathshm_view *), VIEW_TYPE);
    lua_createtable(lua, 1, 0);
    lua_pushvalue(lua, 1);
    set_item(lua, 0);
    lua_setuservalue(lua, -2);
    asked->status = pathshm_view_create(HANDLE, made);
    return 1;
}

static int sync_to(call *asked) {
    uint64_t version = lua_isnoneornil(asked->lua, 2)
                           ? PATHSHM_LATEST
                           : (uint64_t)read_whole(asked->lua, 2, "a version");
    double seconds = luaL_optnumber(asked->lua, 3, 60);
    return done(asked, pathshm_sync(HANDLE, version, seconds));
}

static int repair(call *asked) {
    return done(asked, pathshm_repair(HANDLE));
}

static int repair_wait(call *asked) {
    double seconds = luaL_checknumber(asked->lua, 2);
    lua_pushboolean(asked->lua, pathshm_repair_wait(HANDLE, seconds) == PATHSHM_OK);
    return 1;
}

static int resign(call *asked) {
    pathshm_repair_resign(HANDLE);
    return 0;
}

static int save(call *asked) {
    const char *file = read_text(asked->lua, 2, "a file");
    return done(asked, pathshm_save(HANDLE, file));
}

static int check(call *asked) {
    unsigned flags = lua_toboolean(asked->lua, 2) ? PATHSHM_CHECK_FIX : 0;
    pathshm_check_report report;
    if (call_finds(asked, pathshm_check(HANDLE, flags, &report)))
        lua_pushinteger(asked->lua, report.regions_fixed);
    return 1;
}

static const method cache_methods[] = {
    {"view", view, 0},
    {"check", check, 0},
    {"sync", sync_to, 0},
    {"repair", repair, 0},
    {"repair_wait", repair_wait, 0},
    {"resign", resign, 0},
    {"save", save, 0},
    {0},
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

static int edits_close(lua_State *lua) {
    edit_list_free(luaL_checkudata(lua, 1, EDITS_TYPE));
    return 0;
}

static int buffer_create(lua_State *lua) {
    lua_Integer capacity = luaL_optinteger(lua, 1, FIRST_ROOM);
    luaL_argcheck(lua, capacity >= 1 && capacity <= INT32_MAX, 1, "that is no path's length");
    path_buffer *buffer =
        push_object(lua, sizeof *buffer + capacity * sizeof *buffer->nodes, BUFFER_TYPE);
    buffer->capacity = capacity;
    return 1;
}

static int buffer_length(lua_State *lua) {
    const path_buffer *buffer = luaL_checkudata(lua, 1, BUFFER_TYPE);
    lua_pushinteger(lua, (lua_Integer)buffer->length);
    return 1;
}

/* A cell's x and y, or an id. */
static int buffer_get(lua_State *lua) {
    const path_buffer *buffer = luaL_checkudata(lua, 1, BUFFER_TYPE);
    size_t index = (size_t)read_whole(lua, 2, "an index") - 1;
    luaL_argcheck(lua, index < buffer->length, 2, "the path has no such node");
    pathshm_node node = buffer->nodes[index];
    if (!has_cells(&buffer->map)) {
        lua_pushinteger(lua, buffer->map.first_id + node);
        return 1;
    }
    lua_pushinteger(lua, node % buffer->map.info.width);
    lua_pushinteger(lua, node / buffer->map.info.width);
    return 2;
}

/* The builder is a module of its own, so that a worker loads neither METIS nor the readers. */
static int build(lua_State *lua) {
    lua_settop(lua, 2);
    lua_getglobal(lua, "require");
    lua_pushliteral(lua, "pathshm.builder");
    lua_call(lua, 1, 1);
    lua_insert(lua, 1);
    lua_call(lua, 2, LUA_MULTRET);
    return lua_gettop(lua);
}

static int destroy(lua_State *lua) {
    pathshm_error error;
    pathshm_status status = pathshm_destroy(read_text(lua, 1, "a name"), &error);
    lua_pushboolean(lua, true);
    return status == PATHSHM_OK ? 1 : report_error(lua, status, error.message);
}

static int attach(lua_State *lua) {
    static const char *const accesses[] = {[PATHSHM_READ] = "r", [PATHSHM_WRITE] = "w", NULL};
    const char *name = read_text(lua, 1, "a name");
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
    add_methods(lua, pair_methods);
    add_methods(lua, mesh_methods);
    add_methods(lua, edit_methods);
    add_methods(lua, state_methods);
    add_methods(lua, cache_methods);
    add_type(lua, VIEW_TYPE, view_close);
    add_methods(lua, query_methods);
    add_methods(lua, pair_methods);
    add_methods(lua, mesh_methods);
    add_methods(lua, edit_methods);
    set_function(lua, "clear", view_clear);
    add_type(lua, MEMORY_TYPE, memory_close);
    add_type(lua, EDITS_TYPE, edits_close);
    luaL_newmetatable(lua, BUFFER_TYPE);
    set_function(lua, "__len", buffer_length);
    lua_newtable(lua);
    set_function(lua, "get", buffer_get);
    lua_setfield(lua, -2, "__index");
    lua_newtable(lua);
    set_function(lua, "attach", attach);
    set_function(lua, "build", build);
    set_function(lua, "destroy", destroy);
    set_function(lua, "caches", list_caches);
    set_function(lua, "buffer", buffer_create);
    set_function(lua, "memory", memory);
    set_word(lua, "version", pathshm_version());
    return 1;
}
