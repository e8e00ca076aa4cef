#include "call.h"

bool passes(const call *asked, pathshm_status status) {
    return status >= 0 || fail(asked->env, status, pathshm_last_error(asked->handle));
}

napi_value with_status(const call *asked, pathshm_status status) {
    return passes(asked, status) ? make_number(asked->env, status) : NULL;
}

bool read_node(const call *asked, napi_value value, pathshm_node *node) {
    double number;
    if (napi_get_value_double(asked->env, value, &number) != napi_ok)
        return wrong_type(asked->env, "a node is a number, which cache.node() looks up");
    *node = number >= 0 && number <= UINT32_MAX ? (pathshm_node)number : 0;
    return *node == number || fail(asked->env, PATHSHM_BAD_NODE, "that number is no node");
}

box *box_of(napi_env env, napi_value value) {
    void *inside = NULL;
    if (napi_get_value_external(env, value, &inside) != napi_ok)
        wrong_type(env, "expected an object of pathshm's");
    return inside;
}

void *unbox(napi_env env, napi_value value) {
    box *inside = box_of(env, value);
    if (inside && !inside->object)
        fail(env, PATHSHM_BAD_ARGUMENT, "the cache, view or memory is closed");
    return inside ? inside->object : NULL;
}
