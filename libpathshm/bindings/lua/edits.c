/* Edits, to a cache or to a view. */
#include "call.h"

static void check_added(const call *asked, const edit_list *list, pathshm_status status) {
    if (list->fault)
        raise_error(asked->lua, status, list->fault);
    check_status(asked, status);
}

/* On a mesh, a table is a position, and may have `extent`, `radius` and `height`, or `link`. */
static selection read_selection(lua_State *lua, int place) {
    selection where = {.what = PATHSHM_SELECT_UNDER};
    read_point(lua, place, true, where.at);
    if (lua_getfield(lua, place, "extent") != LUA_TNIL) {
        read_point(lua, -1, true, where.extent);
        where.what = PATHSHM_SELECT_BOX;
    } else if (lua_getfield(lua, place, "radius") != LUA_TNIL) {
        where.extent[0] = read_real(lua, -1, "radius");
        (void)lua_getfield(lua, place, "height");
        where.extent[1] = read_real(lua, -1, "a circle's height");
        where.what = PATHSHM_SELECT_CIRCLE;
    }
    where.has_extent = where.what != PATHSHM_SELECT_UNDER;
    if (lua_getfield(lua, place, "link") != LUA_TNIL && lua_toboolean(lua, -1))
        where.what = PATHSHM_SELECT_LINK;
    return where;
}

static void add_place(const call *asked, edit_list *list, int action, int place, lua_Integer cost) {
    lua_State *lua = asked->lua;
    int top = lua_gettop(lua);
    if (lua_istable(lua, place) && is_mesh(asked->cache)) {
        selection where = read_selection(lua, place);
        check_added(asked, list, edit_list_add_selection(list, HANDLE, action, cost, &where));
    } else {
        pathshm_node node = read_node(asked, place);
        lua_Integer width = 0, height = 0;
        bool sized = lua_istable(lua, place) && read_integer(lua, place, "width", 3, &width);
        if (sized)
            read_integer(lua, place, "height", 4, &height);
        long long size[] = {width, height};
        check_added(asked, list, edit_list_add(list, action, cost, node, sized ? size : NULL));
    }
    lua_settop(lua, top);
}

/* A misspelt `one_way` would close both ways. */
static void check_named_keys(lua_State *lua, int edit, const char *known) {
    for (lua_pushnil(lua); lua_next(lua, edit); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING && strcmp(lua_tostring(lua, -2), known) != 0)
            luaL_error(lua, "'%s' is not a field of this edit, whose only named one is '%s'",
                       lua_tostring(lua, -2), known);
}

/* {action, from, to, weight, one_way = true} */
static void add_arc(const call *asked, edit_list *list, int action, int edit) {
    lua_State *lua = asked->lua;
    pathshm_arc_edit arc = {.action = action};
    check_named_keys(lua, edit, "one_way");
    lua_geti(lua, edit, 2);
    arc.from = read_node(asked, -1);
    lua_geti(lua, edit, 3);
    arc.to = read_node(asked, -1);
    lua_geti(lua, edit, 4);
    arc.weight = action == PATHSHM_ARC_WEIGH ? read_real(lua, -1, "a weight") : 0;
    (void)lua_getfield(lua, edit, "one_way");
    arc.flags = lua_toboolean(lua, -1) ? PATHSHM_ONE_WAY : 0;
    check_added(asked, list, edit_list_add_arc(list, arc));
}

edit_list *read_edits(call *asked, int given) {
    lua_State *lua = asked->lua;
    size_t count = list_length(lua, given, "edits");
    edit_list *list = push_object(lua, sizeof *list, EDITS_TYPE);
    int edit = lua_gettop(lua) + 1;
    for (size_t i = 1; i <= count; i++) {
        bool named = lua_geti(lua, given, (lua_Integer)i) == LUA_TTABLE &&
                     lua_geti(lua, edit, 1) == LUA_TSTRING;
        const char *word = named ? lua_tostring(lua, -1) : NULL;
        int action = word_index(action_words, word), arc = word_index(arc_action_words, word);
        if (action > 0) {
            lua_Integer cost = 0;
            check_named_keys(lua, edit, "cost");
            read_integer(lua, edit, "cost", 3, &cost);
            lua_geti(lua, edit, 2);
            add_place(asked, list, action, lua_gettop(lua), cost);
        } else if (arc > 0) {
            add_arc(asked, list, arc, edit);
        } else {
            luaL_error(lua,
                       "edit %d must be {action, place} with block, unblock, set_cost, cover or "
                       "uncover, or {action, from, to} with close, restore, weigh or open",
                       (int)i);
        }
        lua_settop(lua, edit - 1);
    }
    return list;
}

static int done_in_view(call *asked, pathshm_status status) {
    if (status == PATHSHM_OK && numbering_has_changed(asked->cache))
        return report_error(asked->lua, PATHSHM_GONE, RENUMBERED_MESSAGE);
    return done(asked, status);
}

/* The batch is for the map that its places were read on. If that is gone, they are read again. */
static int commit(call *asked, edit_list *list, pathshm_batch batch) {
    if (call_options(asked)->view) {
        if (list->arc_count || batch.named_view || batch.generation ||
            batch.version != PATHSHM_LATEST)
            return raise_error(asked->lua, PATHSHM_BAD_ARGUMENT, PRIVATE_BATCH_MESSAGE);
        return done_in_view(asked,
                            pathshm_view_apply(HANDLE, *asked->view, list->edits, list->count));
    }
    uint64_t version = 0;
    if (batch.generation && batch.generation != asked->cache->info.generation)
        return report_error(asked->lua, PATHSHM_GONE, OTHER_MAP_MESSAGE);
    batch.generation = asked->cache->info.generation;
    asked->status = edit_list_apply(list, HANDLE, batch, &version);
    asked->again = asked->status == PATHSHM_GONE && batch.version == PATHSHM_LATEST &&
                   numbering_is_stale(asked->cache);
    edit_list_free(list);
    lua_pushinteger(asked->lua, (lua_Integer)version);
    return 1;
}

/* The method's name is the action. */
static int edit_places(call *asked) {
    lua_State *lua = asked->lua;
    int action = word_index(action_words, asked->name), last = lua_gettop(lua);
    lua_Integer cost = action == PATHSHM_SET_COST ? read_whole(lua, 2, "a cost") : 0;
    edit_list *list = push_object(lua, sizeof *list, EDITS_TYPE);
    for (int place = action == PATHSHM_SET_COST ? 3 : 2; place <= last; place++)
        add_place(asked, list, action, place, cost);
    return commit(asked, list, (pathshm_batch)PATHSHM_BATCH_INIT);
}

static void read_condition(lua_State *lua, const char *name, pathshm_batch *batch) {
    if (strcmp(name, "named_view") == 0) {
        batch->named_view = read_text(lua, -1, name);
        lua_pushvalue(lua, -1); /* keeps it alive */
        lua_insert(lua, -3);
    } else if (strcmp(name, "version") == 0) {
        lua_Integer version = read_whole(lua, -1, name);
        luaL_argcheck(lua, version >= 0, 3, "a version can't be negative");
        batch->version = (uint64_t)version;
    } else if (strcmp(name, "generation") == 0) {
        batch->generation = to_id(lua, -1);
        luaL_argcheck(lua, batch->generation, 3, "a generation comes from info()");
    } else {
        luaL_error(lua, "'%s' is not an option of a batch", name);
    }
}

static int apply(call *asked) {
    lua_State *lua = asked->lua;
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    if (!lua_isnoneornil(lua, 3)) {
        luaL_checktype(lua, 3, LUA_TTABLE);
        for (lua_pushnil(lua); lua_next(lua, 3); lua_pop(lua, 1))
            read_condition(lua, read_text(lua, -2, "an option's name"), &batch);
    }
    return commit(asked, read_edits(asked, 2), batch);
}

static int avoid(call *asked) {
    luaL_checkudata(asked->lua, 1, VIEW_TYPE);
    size_t count;
    const pathshm_node *nodes = read_nodes(asked, 2, 1, &count);
    call_options(asked);
    return done_in_view(asked, pathshm_view_avoid(HANDLE, *asked->view, nodes, count));
}

const method edit_methods[] = {
    {"apply", apply, 0},         {"block", edit_places, 0},
    {"unblock", edit_places, 0}, {"set_cost", edit_places, 0},
    {"cover", edit_places, 0},   {"uncover", edit_places, 0},
    {"avoid", avoid, 0},         {0},
};
