/* The table that describes a graph's arcs or a grid's links. A row, an edge, is one arc or two. */
#ifndef PATHSHM_FORMATS_GRAPH_EDGE_LIST_H
#define PATHSHM_FORMATS_GRAPH_EDGE_LIST_H

#include "formats/text/headings.h"

/* Each end has four roles in a row: the node, and its x, y and z. */
typedef enum edge_role {
    FROM,
    FROM_X,
    FROM_Y,
    FROM_Z,
    TO,
    TO_X,
    TO_Y,
    TO_Z,
    ONE_WAY,
    TWO_WAY,
    DIRECTION,
    WEIGHT_BACK,
    WEIGHT,
    EDGE_ROLES
} edge_role;

extern const column_role edge_roles[EDGE_ROLES];

typedef struct edge_list {
    table rows;
    const table_row *header; /* or NULL */
    const table_row *first;
    size_t width;
    size_t columns[EDGE_ROLES];
    /* Directions are F, T, B and N, which otherwise might mean false, true and no. */
    bool gis_codes;
    bool directed; /* a row that does not say goes one way */
    number_style style;
    ARRAY(pathshm_arc) arcs; /* a weight is NaN if the table has none */
    size_t edges;
} edge_list;

static inline span edge_field(const edge_list *list, const table_row *row, unsigned role) {
    return table_field(&list->rows, row, list->columns[role]);
}

/* `end` is FROM or TO. */
typedef pathshm_status end_reader(void *context, const edge_list *list, const table_row *row,
                                  edge_role end, pathshm_node *node);

/* Fills `arcs`. */
pathshm_status edge_list_read(edge_list *list, end_reader *read_end, void *context);

/* Whether the text could say which way an edge goes, and whether it does so by itself. */
bool is_direction(span text);
bool names_direction(span text);

/* FT, TF or B: a direction as GIS tools write it, which nothing else would mean. */
bool is_gis_direction(span text);

/* The role of the column that gives directions. */
edge_role direction_role(const edge_list *list);

#endif
