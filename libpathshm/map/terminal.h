/* The ends of a query that starts or stops between nodes, as one on a mesh does. */
#ifndef PATHSHM_MAP_TERMINAL_H
#define PATHSHM_MAP_TERMINAL_H

#include <pathshm.h>

/* A node where a path may begin or end, and the cost between it and the true end. */
typedef struct terminal {
    pathshm_node node;
    uint32_t cost;
} terminal;

/* At least one. They are open and all neighbours, so the deepest of their regions holds them all.
 */
typedef struct terminals {
    const terminal *items;
    size_t count;
} terminals;

#endif
