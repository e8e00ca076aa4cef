/* Queries by position. A place comes back as {x, y, z, node = its polygon or link}. */
#include "call.h"

#define FIRST_CORNERS 256

static void push_place(const call *asked, const pathshm_place *place) {
    lua_State *lua = asked->lua;
    push_point(lua, place->at);
    set_node(asked, "node", place->node);
    if (place->flags)
        set_count(lua, "link", place->flags);
}

static void read_ends(const call *asked, double from[3], double to[3]) {
    read_point(asked->lua, 2, true, from);
    read_point(asked->lua, 3, true, to);
}

static double *read_points(lua_State *lua, int list, size_t *count) {
    *count = list_length(lua, list, "positions");
    double *points = push_array(lua, *count, 3 * sizeof *points);
    for (size_t i = 0; i < *count; i++) {
        lua_geti(lua, list, (lua_Integer)i + 1);
        read_point(lua, -1, true, points + 3 * i);
        lua_pop(lua, 1);
    }
    return points;
}

int mesh_path(call *asked, bool to_nearest) {
    lua_State *lua = asked->lua;
    double from[3], to[3];
    size_t count = 0;
    read_point(lua, 2, true, from);
    if (!to_nearest)
        read_point(lua, 3, true, to);
    const double *targets = to_nearest ? read_points(lua, 3, &count) : NULL;
    pathshm_place first[FIRST_CORNERS], *corners = first;
    pathshm_result result;
    for (size_t room = FIRST_CORNERS;; room = result.length) {
        const pathshm_options *options = call_options(asked);
        pathshm_status status =
            to_nearest ? pathshm_mesh_nearest(HANDLE, from, targets, count, options, corners, room,
                                              &result)
                       : pathshm_mesh_path(HANDLE, from, to, options, corners, room, &result);
        if (call_finds(asked, status))
            break;
        if (status != PATHSHM_SHORT_BUFFER)
            return with_status(asked);
        corners = push_array(lua, result.length, sizeof *corners);
    }
    lua_createtable(lua, (int)result.length, 8);
    for (size_t i = 0; i < result.length; i++) {
        push_place(asked, &corners[i]);
        set_item(lua, i);
    }
    describe_path(asked, &result);
    if (to_nearest)
        set_count(lua, "target", result.target + 1);
    return with_status(asked);
}

int mesh_distance(call *asked) {
    double from[3], to[3], cost;
    read_ends(asked, from, to);
    if (call_finds(asked, pathshm_mesh_distance(HANDLE, from, to, call_options(asked), &cost)))
        lua_pushnumber(asked->lua, cost);
    return with_status(asked);
}

int mesh_reachable(call *asked) {
    double from[3], to[3];
    read_ends(asked, from, to);
    return as_truth(asked, pathshm_mesh_reachable(HANDLE, from, to, call_options(asked)));
}

pathshm_status mesh_check_path(call *asked, lua_Integer first, uint64_t *stamp, size_t *cut) {
    lua_State *lua = asked->lua;
    size_t length = list_length(lua, 2, "corners"), skipped = (size_t)first - 1;
    size_t count = length > skipped ? length - skipped : 0;
    pathshm_place *corners = push_array(lua, count, sizeof *corners);
    for (size_t i = 0; i < count; i++) {
        lua_geti(lua, 2, first + (lua_Integer)i);
        read_point(lua, -1, true, corners[i].at);
        corners[i].node =
            lua_getfield(lua, -1, "node") == LUA_TNIL ? PATHSHM_NO_NODE : read_node(asked, -1);
        (void)lua_getfield(lua, -2, "link");
        corners[i].flags = (uint32_t)lua_tointeger(lua, -1);
        lua_pop(lua, 3);
    }
    return pathshm_mesh_check_path(HANDLE, corners, count, call_options(asked), stamp, cut);
}

static int with_place(call *asked, pathshm_status status, const pathshm_place *place) {
    if (call_finds(asked, status))
        push_place(asked, place);
    return with_status(asked);
}

static int locate(call *asked) {
    double at[3];
    pathshm_place place;
    read_point(asked->lua, 2, is_mesh(asked->cache), at);
    return with_place(asked, pathshm_locate(HANDLE, at, call_options(asked), &place), &place);
}

static int random_point(call *asked) {
    lua_State *lua = asked->lua;
    double from[3], radius = lua_isnil(lua, 3) ? PATHSHM_NO_LIMIT : read_real(lua, 3, "a radius");
    uint64_t seed = (uint64_t)read_whole(lua, 4, "a seed");
    pathshm_place place;
    read_point(lua, 2, true, from);
    return with_place(
        asked, pathshm_mesh_random_point(HANDLE, from, radius, seed, call_options(asked), &place),
        &place);
}

static int raycast(call *asked) {
    double from[3], to[3];
    pathshm_hit hit;
    read_ends(asked, from, to);
    asked->status = pathshm_mesh_raycast(HANDLE, from, to, call_options(asked), &hit);
    if (asked->status != PATHSHM_OK && asked->status != PATHSHM_CUT)
        return with_status(asked);
    push_record(asked->lua, hit_fields, &hit);
    set_node(asked, "node", hit.place.node);
    lua_pushstring(asked->lua, pathshm_status_name(asked->status));
    return 2;
}

static int polygon(call *asked) {
    lua_State *lua = asked->lua;
    pathshm_node node = read_node(asked, 2);
    pathshm_polygon found;
    if (!call_finds(asked, pathshm_mesh_get_polygon(HANDLE, node, &found)))
        return 0;
    push_record(lua, polygon_fields, &found);
    lua_newtable(lua);
    for (size_t i = 0; i < found.vertex_count; i++) {
        push_point(lua, found.vertices[i]);
        set_item(lua, i);
    }
    lua_setfield(lua, -2, "vertices");
    return 1;
}

const method mesh_methods[] = {
    {"locate", locate, 3},
    {"random_point", random_point, 5},
    {"raycast", raycast, 4},
    {"polygon", polygon, 3},
    {0},
};
