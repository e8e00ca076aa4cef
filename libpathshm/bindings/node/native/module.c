/* The addon's entry, its objects, and what every call does first. */
#include "call.h"

static void box_free(napi_env env, void *data, void *hint) {
    (void)env, (void)hint;
    box *inside = data;
    inside->destroy(inside->object);
    free(inside);
}

/* Takes over the object, also when it fails. */
static napi_value make_box(napi_env env, void *object, void (*destroy)(void *object)) {
    napi_value value = NULL;
    box *inside = allocate(env, 1, sizeof *inside);
    if (inside) {
        *inside = (box){object, destroy};
        if (napi_create_external(env, inside, box_free, NULL, &value) == napi_ok)
            return value;
    }
    destroy(object);
    free(inside);
    return NULL;
}

static void detach(void *handle) {
    pathshm_detach(handle);
}

static void destroy_view(void *view) {
    pathshm_view_destroy(view);
}

static void destroy_memory(void *memory) {
    pathshm_memory_destroy(memory);
}

/* The event loop's own handle never waits for the editors' lock. */
static napi_value attach(call *asked) {
    double access;
    char *name = read_number(asked->env, asked->args[0], &access)
                     ? read_text(asked->env, asked->first)
                     : NULL;
    if (!name)
        return NULL;
    pathshm *handle;
    pathshm_error error;
    pathshm_status status = pathshm_attach(name, (unsigned)access, &handle, &error);
    free(name);
    if (status != PATHSHM_OK) {
        fail(asked->env, status, error.message);
        return NULL;
    }
    pathshm_set_patience(handle, 0);
    return make_box(asked->env, handle, detach);
}

static napi_value clone_handle(call *asked) {
    double patience;
    pathshm *clone;
    if (!read_number(asked->env, asked->args[0], &patience) ||
        !passes(asked, pathshm_clone(asked->handle, &clone)))
        return NULL;
    pathshm_set_patience(clone, patience);
    return make_box(asked->env, clone, detach);
}

static napi_value create_view(call *asked) {
    pathshm_view *view;
    return passes(asked, pathshm_view_create(asked->handle, &view))
               ? make_box(asked->env, view, destroy_view)
               : NULL;
}

static napi_value create_memory(call *asked) {
    double trips;
    if (!read_number(asked->env, asked->first, &trips))
        return NULL;
    pathshm_memory *memory =
        trips >= 1 && trips < 0x1p32 ? pathshm_memory_create((size_t)trips) : NULL;
    if (memory)
        return make_box(asked->env, memory, destroy_memory);
    fail(asked->env, PATHSHM_BAD_ARGUMENT, "a memory holds at least 1 trip, and as many as fit");
    return NULL;
}

static napi_value close_box(call *asked) {
    box *inside = box_of(asked->env, asked->first);
    if (inside) {
        inside->destroy(inside->object);
        inside->object = NULL;
    }
    return NULL;
}

static const function object_functions[] = {
    {"attach", FREE, attach},           {"clone", PLAIN, clone_handle},
    {"createView", PLAIN, create_view}, {"createMemory", FREE, create_memory},
    {"close", FREE, close_box},         {0},
};

/* Room for a character more than a name can have, so that a longer one stays wrong when cut. */
typedef char label[PATHSHM_LABEL_MAX + 8];

static bool read_label(napi_env env, napi_value value, label room, const char **option) {
    size_t bytes;
    if (napi_get_value_string_utf8(env, value, room, sizeof(label), &bytes) != napi_ok)
        return !is_given(env, value) || wrong_type(env, "a profile or a named view is a string");
    *option = room;
    return strlen(room) == bytes ||
           fail(env, PATHSHM_BAD_ARGUMENT, "a name has a null character in it");
}

static bool read_options(call *asked, const napi_value *given, label profile, label named_view) {
    napi_env env = asked->env;
    const exchange *numbers = asked->shared;
    pathshm_options *options = &asked->options;
    array avoid = {0};
    if ((is_given(env, given[0]) && !(options->view = unbox(env, given[0]))) ||
        (is_given(env, given[1]) && !(options->memory = unbox(env, given[1]))) ||
        (is_given(env, given[2]) && !read_array(env, given[2], napi_uint32_array, &avoid)))
        return false;
    options->avoid = avoid.items;
    options->avoid_count = avoid.count;
    options->flags = (uint32_t)numbers->flags;
    options->mode = (uint32_t)numbers->mode;
    options->shape = (uint32_t)numbers->shape;
    options->max_cost = numbers->max_cost;
    options->budget = (uint64_t)numbers->budget;
    options->range = numbers->range;
    memcpy(options->reach, numbers->reach, sizeof options->reach);
    return read_label(env, given[3], profile, &options->profile) &&
           read_label(env, given[4], named_view, &options->named_view);
}

/* One for each thread that loads the addon. */
typedef struct instance {
    exchange *shared;
    napi_ref buffer; /* keeps it alive */
} instance;

static napi_value dispatch(napi_env env, napi_callback_info info) {
    napi_value args[1 + QUERY_ARGUMENTS + OPTION_ARGUMENTS];
    size_t count = sizeof args / sizeof(napi_value);
    void *data, *state;
    if (napi_get_cb_info(env, info, &count, args, NULL, &data) != napi_ok ||
        napi_get_instance_data(env, &state) != napi_ok)
        return NULL;
    const function *what = data;
    call asked = {env, ((instance *)state)->shared, args[0], args + 1, NULL, PATHSHM_OPTIONS_INIT};
    label profile, named_view;
    if (what->kind != FREE && !(asked.handle = unbox(env, args[0])))
        return NULL;
    if (what->kind == QUERY && count > 1 + QUERY_ARGUMENTS &&
        !read_options(&asked, asked.args + QUERY_ARGUMENTS, profile, named_view))
        return NULL;
    return what->run(&asked);
}

static void add_functions(napi_env env, napi_value exports, const function *list) {
    napi_value value;
    for (; list->name; list++)
        if (napi_create_function(env, list->name, NAPI_AUTO_LENGTH, dispatch, (void *)list,
                                 &value) == napi_ok)
            napi_set_named_property(env, exports, list->name, value);
}

static void instance_free(napi_env env, void *state, void *hint) {
    (void)hint;
    napi_delete_reference(env, ((instance *)state)->buffer);
    free(state);
}

NAPI_MODULE_INIT() {
    napi_value buffer;
    instance *state = allocate(env, 1, sizeof *state);
    if (!state ||
        napi_create_arraybuffer(env, sizeof(exchange), (void **)&state->shared, &buffer) !=
            napi_ok ||
        napi_create_reference(env, buffer, 1, &state->buffer) != napi_ok ||
        napi_set_instance_data(env, state, instance_free, NULL) != napi_ok) {
        free(state);
        return NULL;
    }
    napi_set_named_property(env, exports, "exchange", buffer);
    napi_set_named_property(env, exports, "version", make_text(env, pathshm_version()));
    add_functions(env, exports, object_functions);
    add_functions(env, exports, query_functions);
    add_functions(env, exports, state_functions);
    add_functions(env, exports, edit_functions);
    return exports;
}
