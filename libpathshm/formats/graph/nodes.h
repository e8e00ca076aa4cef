/* A graph's nodes as its files name them, and their coordinates. */
#ifndef PATHSHM_FORMATS_GRAPH_NODES_H
#define PATHSHM_FORMATS_GRAPH_NODES_H

#include "build/map.h"
#include "formats/text/table.h"

typedef struct place {
    double axis[3]; /* x is NaN until the place is known */
} place;

typedef struct spelling {
    char *plain;
    pathshm_node node;
} spelling;

/* All zero is an empty set of named nodes. */
typedef struct node_set {
    uint32_t numbered; /* if not 0, the nodes are 1 to this, and no others */
    bool whole_ids;    /* so "7.0" is node 7 */
    dictionary names;  /* by their plain spellings */
    /* Each spelling that is not ASCII, with the plain one and the node for each. */
    dictionary spellings;
    ARRAY(spelling) spelled;
    bool warned_of_spelling;
    bool heights; /* some place has a z */
    ARRAY(place) places;
    source places_file; /* names may point into these two */
    table places_table;
} node_set;

/* A new name adds a node. */
pathshm_status node_set_find(node_set *nodes, const source *in, size_t line, span name,
                             pathshm_node *node);

/* `numbers` are x, y and z; an empty z is 0. */
pathshm_status node_set_place(node_set *nodes, const source *in, size_t line, pathshm_node node,
                              const span numbers[3], const number_style *style);

/* If any node has a place, all must. */
pathshm_status node_set_check_places(const node_set *nodes, const source *in);

/* Makes a graph of the nodes, their places and `arcs`, which it renumbers. */
pathshm_status node_set_to_map(const node_set *nodes, const source *in, pathshm_arc *arcs,
                               size_t count, pathshm_map **map);

/* "7" or "7.0", as a data frame writes it. */
bool is_whole_id(span name);

void node_set_free(node_set *nodes);

#endif
