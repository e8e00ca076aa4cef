/* Attaching, which is where a handle gets its scratch memory for queries. */
#include "cache/handle.h"
#include "query/workspace.h"

pathshm_status pathshm_attach(const char *name, unsigned access, pathshm **cache,
                              pathshm_error *error) {
    static const workspace_maker maker = {workspace_create, workspace_destroy};
    return handle_attach(name, access, &maker, cache, error);
}
