/* Nodes to and from text. Problems are noted in the session. */
#ifndef PATHSHM_ADMIN_NODES_H
#define PATHSHM_ADMIN_NODES_H

#include "session.h"
#include "words.h"

/* An area is a node or a rectangle. It is kept as an edit, which has the same geometry. */
typedef struct area_list {
    pathshm_edit *items;
    size_t count, capacity;
    uint16_t action, value; /* given to the areas added from now on */
} area_list;

typedef struct node_list {
    pathshm_node *items;
    size_t count, capacity;
} node_list;

static inline bool has_names(const session *tool) {
    return tool->info.flags & PATHSHM_MAP_NAMES;
}

/* PATHSHM_NO_NODE if there is a problem. */
pathshm_node parse_node(session *tool, const char *text);

/* Puts them in order, and removes repeats. */
void sort_nodes(node_list *nodes);

/* `nodes` is sorted. */
bool has_node(const node_list *nodes, pathshm_node node);

/* The arcs or links that leave `node`, for the caller to free. */
pathshm_arc *node_arcs(session *tool, pathshm_node node, size_t *count);

/* These write to the session's answer, as JSON or as text. */
void print_node(session *tool, pathshm_node node);
void print_nodes(session *tool, const pathshm_node *nodes, size_t count);
void print_cost(session *tool, double cost);

#endif
