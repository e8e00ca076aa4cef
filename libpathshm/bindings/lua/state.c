/* What a cache tells of itself: its records, profiles and named views, and the change feed. */
#include "call.h"

/* The method's name says which. */
static int record(call *asked) {
    any_record found;
    const field *fields;
    if (call_finds(asked, record_fetch(HANDLE, asked->name, &found, &fields)))
        push_record(asked->lua, fields, &found);
    return 1;
}

static int profiles(call *asked) {
    lua_State *lua = asked->lua;
    pathshm_profile profile;
    lua_newtable(lua);
    for (uint32_t i = 0; i < asked->cache->info.profiles; i++) {
        if (!call_finds(asked, pathshm_get_profile(HANDLE, i, &profile)))
            return 0;
        push_record(lua, profile_fields, &profile);
        lua_createtable(lua, UINT8_MAX, 1);
        for (int value = 0; value <= UINT8_MAX; value++) {
            lua_pushinteger(lua, profile.costs[value]);
            lua_rawseti(lua, -2, value);
        }
        lua_setfield(lua, -2, "costs");
        set_item(lua, i);
    }
    return 1;
}

/* No Lua error may jump out of the library, so it writes names to room made beforehand. */
typedef struct name_list {
    char (*names)[PATHSHM_NAME_MAX];
    size_t room, count;
} name_list;

static void note_name(const char *name, void *context) {
    name_list *list = context;
    if (list->count < list->room)
        snprintf(list->names[list->count], sizeof *list->names, "%s", name);
    list->count++;
}

/* Of the cache's named views, or without one of the machine's caches. */
static pathshm_status push_names(lua_State *lua, const numbering *cache, pathshm_error *error) {
    name_list list = {0};
    pathshm_status status;
    do {
        list = (name_list){push_array(lua, list.count, sizeof *list.names), list.count, 0};
        status = cache ? pathshm_named_view_list(cache->handle, note_name, &list)
                       : pathshm_list(note_name, &list, error);
    } while (status == PATHSHM_OK && list.count > list.room);
    lua_newtable(lua);
    for (size_t i = 0; status == PATHSHM_OK && i < list.count; i++) {
        lua_pushstring(lua, list.names[i]);
        set_item(lua, i);
    }
    return status;
}

int list_caches(lua_State *lua) {
    pathshm_error error;
    pathshm_status status = push_names(lua, NULL, &error);
    return status == PATHSHM_OK ? 1 : report_error(lua, status, error.message);
}

static int named_views(call *asked) {
    asked->status = push_names(asked->lua, asked->cache, NULL);
    return 1;
}

static int create_named_view(call *asked) {
    return done(asked, pathshm_named_view_create(HANDLE, read_text(asked->lua, 2, "a name")));
}

static int destroy_named_view(call *asked) {
    return done(asked, pathshm_named_view_destroy(HANDLE, read_text(asked->lua, 2, "a name")));
}

static pathshm_state read_state(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TTABLE);
    (void)lua_getfield(lua, 2, "generation");
    (void)lua_getfield(lua, 2, "version");
    return (pathshm_state){.generation = to_id(lua, -2),
                           .version = (uint64_t)read_whole(lua, -1, "a state's version")};
}

/* The changes and the state after them: since a state, or since the map was built. */
static int read_changes(call *asked, const pathshm_state *since) {
    lua_State *lua = asked->lua;
    pathshm_state state;
    pathshm_change *changes;
    size_t count = 0, room = 16;
    do {
        room = count > 4 * room ? count : 4 * room;
        changes = push_array(lua, room, sizeof *changes);
        state = since ? *since : (pathshm_state){0};
        asked->status = since ? pathshm_changes(HANDLE, &state, changes, room, &count)
                              : pathshm_list_edits(HANDLE, changes, room, &count, &state);
    } while (asked->status == PATHSHM_SHORT_BUFFER);
    if (asked->status == PATHSHM_BEHIND)
        return report_error(lua, asked->status, "the feed no longer reaches back to that state");
    if (asked->status != PATHSHM_OK)
        return 0;
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_record(lua, change_fields, &changes[i]);
        if (change_has_node(&changes[i]))
            set_node(asked, "node", changes[i].node);
        if (changes[i].kind == PATHSHM_CHANGE_ARC)
            set_node(asked, "to", changes[i].to);
        set_item(lua, i);
    }
    push_record(lua, state_fields, &state);
    asked->again = numbering_is_stale(asked->cache);
    return 2;
}

static int edits(call *asked) {
    return read_changes(asked, NULL);
}

static int changes(call *asked) {
    pathshm_state since = read_state(asked->lua);
    return read_changes(asked, &since);
}

static int wait_for_changes(call *asked) {
    double seconds = read_real(asked->lua, 3, "a timeout");
    pathshm_state since = read_state(asked->lua);
    pathshm_status status = pathshm_wait(HANDLE, &since, seconds);
    asked->status = status == PATHSHM_TIMEOUT ? PATHSHM_OK : status;
    lua_pushboolean(asked->lua, status == PATHSHM_OK);
    return 1;
}

const method state_methods[] = {
    {"info", record, 0},
    {"stats", record, 0},
    {"frame", record, 0},
    {"state", record, 0},
    {"mesh_info", record, 0},
    {"relay", record, 0},
    {"profiles", profiles, 0},
    {"named_views", named_views, 0},
    {"create_named_view", create_named_view, 0},
    {"destroy_named_view", destroy_named_view, 0},
    {"edits", edits, 0},
    {"changes", changes, 0},
    {"wait", wait_for_changes, 0},
    {0},
};
