/* Reading a cache back: its records, its nodes, and the change feed. */
#include "call.h"

#include <ctype.h>

static napi_value make_list(napi_env env) {
    napi_value list = NULL;
    napi_create_array(env, &list);
    return list;
}

static void append(napi_env env, napi_value list, napi_value item) {
    uint32_t length;
    if (napi_get_array_length(env, list, &length) == napi_ok)
        napi_set_element(env, list, length, item);
}

static napi_value make_point(napi_env env, const double point[3]) {
    napi_value list = make_list(env);
    for (int i = 0; i < 3; i++)
        append(env, list, make_number(env, point[i]));
    return list;
}

static napi_value make_value(napi_env env, field_value value) {
    napi_value made = NULL;
    if (value.type == VALUE_ID)
        napi_create_bigint_uint64(env, value.integer, &made);
    else if (value.type == VALUE_TRUTH)
        napi_get_boolean(env, value.integer, &made);
    else if (value.type == VALUE_POINT)
        made = make_point(env, value.reals);
    else if (value.type == VALUE_TEXT)
        made = make_text(env, value.text);
    else
        made = make_number(env, value.type == VALUE_REAL ? value.reals[0] : (double)value.integer);
    return made;
}

/* Its names are in camel case. */
static napi_value make_record(napi_env env, const field *fields, const void *record) {
    napi_value object = NULL;
    napi_create_object(env, &object);
    for (; fields->name; fields++) {
        char hash[HASH_TEXT_SIZE], name[64], *end = name;
        for (const char *at = fields->name; *at; at++)
            *end++ = (char)(*at == '_' ? toupper(*++at) : *at);
        *end = '\0';
        field_value value = field_get(fields, record, hash);
        if (value.type != VALUE_NONE)
            napi_set_named_property(env, object, name, make_value(env, value));
    }
    return object;
}

static napi_value with(napi_env env, napi_value object, const char *name, napi_value value) {
    napi_set_named_property(env, object, name, value);
    return object;
}

static napi_value record(call *asked) {
    char *name = read_text(asked->env, asked->args[0]);
    const field *fields;
    any_record found;
    bool read = name && passes(asked, record_fetch(asked->handle, name, &found, &fields));
    free(name);
    return read ? make_record(asked->env, fields, &found) : NULL;
}

/* The little of pathshm_info that an edit needs, sooner than a record: its width and height go to
 * the exchange's `to`. */
static napi_value generation(call *asked) {
    pathshm_info info;
    if (!passes(asked, pathshm_get_info(asked->handle, &info)))
        return NULL;
    asked->shared->to[0] = info.width;
    asked->shared->to[1] = info.height;
    return make_value(asked->env,
                      (field_value){.type = VALUE_ID, .integer = (int64_t)info.generation});
}

static napi_value profile(call *asked) {
    napi_env env = asked->env;
    uint32_t index;
    pathshm_profile found;
    if (!read_node(asked, asked->args[0], &index) ||
        !passes(asked, pathshm_get_profile(asked->handle, index, &found)))
        return NULL;
    napi_value costs = make_list(env);
    for (size_t value = 0; value < sizeof found.costs; value++)
        append(env, costs, make_number(env, found.costs[value]));
    return with(env, make_record(env, profile_fields, &found), "costs", costs);
}

static napi_value polygon(call *asked) {
    napi_env env = asked->env;
    pathshm_node node;
    pathshm_polygon found;
    if (!read_node(asked, asked->args[0], &node) ||
        !passes(asked, pathshm_mesh_get_polygon(asked->handle, node, &found)))
        return NULL;
    napi_value vertices = make_list(env);
    for (size_t i = 0; i < found.vertex_count; i++)
        append(env, vertices, make_point(env, found.vertices[i]));
    return with(env, make_record(env, polygon_fields, &found), "vertices", vertices);
}

static napi_value node_state(call *asked) {
    pathshm_node node;
    pathshm_node_state state;
    if (!read_node(asked, asked->args[0], &node) ||
        !passes(asked, pathshm_get_node_as(asked->handle, &asked->options, node, &state)))
        return NULL;
    return make_record(asked->env, node_fields, &state);
}

static napi_value parse(call *asked) {
    char *text = read_text(asked->env, asked->args[0]);
    pathshm_node node;
    bool found = text && passes(asked, pathshm_node_parse(asked->handle, text, &node));
    free(text);
    return found ? make_number(asked->env, node) : NULL;
}

static napi_value node_name(call *asked) {
    pathshm_node node;
    char text[PATHSHM_NAME_MAX];
    if (!read_node(asked, asked->args[0], &node) ||
        !passes(asked, pathshm_node_name(asked->handle, node, text, sizeof text)))
        return NULL;
    return make_text(asked->env, text);
}

/* A call of the library that fills a buffer, and how its items become values. */
typedef struct listing {
    size_t size;
    pathshm_status (*fill)(call *asked, void *items, size_t room, size_t *count, void *context);
    napi_value (*make)(napi_env env, const void *item);
    void *context;
} listing;

static napi_value make_all(call *asked, listing how) {
    void *items = NULL;
    size_t count = 0, room = 16;
    pathshm_status status = PATHSHM_SHORT_BUFFER;
    while (status == PATHSHM_SHORT_BUFFER) {
        room = count > 4 * room ? count : 4 * room;
        free(items);
        if (!(items = allocate(asked->env, room, how.size)))
            return NULL;
        status = how.fill(asked, items, room, &count, how.context);
    }
    napi_value list = NULL;
    if (status == PATHSHM_BEHIND)
        fail(asked->env, status, "the feed no longer reaches back to that state");
    else if (passes(asked, status))
        list = make_list(asked->env);
    for (size_t i = 0; list && i < count; i++)
        append(asked->env, list, how.make(asked->env, (char *)items + i * how.size));
    free(items);
    return list;
}

static napi_value make_node(napi_env env, const void *node) {
    return make_number(env, *(const pathshm_node *)node);
}

static pathshm_status fill_fences(call *asked, void *items, size_t room, size_t *count,
                                  void *node) {
    (void)room; /* is more than 8 */
    return pathshm_get_fences(asked->handle, *(pathshm_node *)node, items, count);
}

static napi_value fences(call *asked) {
    pathshm_node node;
    return read_node(asked, asked->args[0], &node)
               ? make_all(asked, (listing){sizeof node, fill_fences, make_node, &node})
               : NULL;
}

static pathshm_status fill_arcs(call *asked, void *items, size_t room, size_t *count, void *node) {
    return pathshm_get_arcs(asked->handle, *(pathshm_node *)node, items, room, count);
}

static napi_value make_arc(napi_env env, const void *arc) {
    static const field fields[] = {
        FIELD(COUNT, pathshm_arc, to), FIELD(REAL, pathshm_arc, weight), {0}};
    return make_record(env, fields, arc);
}

static napi_value arcs(call *asked) {
    pathshm_node node;
    return read_node(asked, asked->args[0], &node)
               ? make_all(asked, (listing){sizeof(pathshm_arc), fill_arcs, make_arc, &node})
               : NULL;
}

/* The position is the exchange's `from`, and a box's or a circle's extent its `to`. */
static pathshm_status fill_selection(call *asked, void *items, size_t room, size_t *count,
                                     void *context) {
    unsigned what = *(unsigned *)context;
    bool has_extent = what == PATHSHM_SELECT_BOX || what == PATHSHM_SELECT_CIRCLE;
    return pathshm_mesh_select(asked->handle, what, asked->shared->from,
                               has_extent ? asked->shared->to : NULL, items, room, count);
}

static napi_value select_nodes(call *asked) {
    unsigned what;
    return read_node(asked, asked->args[0], &what)
               ? make_all(asked, (listing){sizeof(pathshm_node), fill_selection, make_node, &what})
               : NULL;
}

static pathshm_status fill_edits(call *asked, void *items, size_t room, size_t *count,
                                 void *state) {
    return pathshm_list_edits(asked->handle, items, room, count, state);
}

static pathshm_status fill_changes(call *asked, void *items, size_t room, size_t *count,
                                   void *state) {
    return pathshm_changes(asked->handle, state, items, room, count);
}

static napi_value make_change(napi_env env, const void *item) {
    const pathshm_change *change = item;
    napi_value made = make_record(env, change_fields, change);
    if (change_has_node(change))
        with(env, made, "node", make_node(env, &change->node));
    return change->kind == PATHSHM_CHANGE_ARC ? with(env, made, "to", make_node(env, &change->to))
                                              : made;
}

/* Since a generation and a version, or without them since the map was built. */
static napi_value changes(call *asked) {
    napi_env env = asked->env;
    pathshm_state state = {0};
    bool since = is_given(env, asked->args[0]);
    if (since && (!read_id(env, asked->args[0], &state.generation) ||
                  !read_id(env, asked->args[1], &state.version)))
        return NULL;
    napi_value found =
        make_all(asked, (listing){sizeof(pathshm_change), since ? fill_changes : fill_edits,
                                  make_change, &state});
    napi_value answer = NULL;
    if (!found || napi_create_object(env, &answer) != napi_ok)
        return NULL;
    return with(env, with(env, answer, "changes", found), "state",
                make_record(env, state_fields, &state));
}

typedef struct name_list {
    napi_env env;
    napi_value names;
} name_list;

static void append_name(const char *name, void *context) {
    const name_list *list = context;
    append(list->env, list->names, make_text(list->env, name));
}

static napi_value named_views(call *asked) {
    name_list list = {asked->env, make_list(asked->env)};
    return passes(asked, pathshm_named_view_list(asked->handle, append_name, &list)) ? list.names
                                                                                     : NULL;
}

static napi_value caches(call *asked) {
    name_list list = {asked->env, make_list(asked->env)};
    pathshm_error error;
    pathshm_status status = pathshm_list(append_name, &list, &error);
    return status == PATHSHM_OK || fail(asked->env, status, error.message) ? list.names : NULL;
}

const function state_functions[] = {
    {"record", PLAIN, record},
    {"generation", PLAIN, generation},
    {"profile", PLAIN, profile},
    {"polygon", PLAIN, polygon},
    {"nodeState", QUERY, node_state},
    {"parse", PLAIN, parse},
    {"nodeName", PLAIN, node_name},
    {"fences", PLAIN, fences},
    {"arcs", PLAIN, arcs},
    {"select", PLAIN, select_nodes},
    {"changes", PLAIN, changes},
    {"namedViews", PLAIN, named_views},
    {"caches", FREE, caches},
    {0},
};
