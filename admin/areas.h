/* Lists of areas, from operands and standard input. Problems are noted in the session. */
#ifndef PATHSHM_ADMIN_AREAS_H
#define PATHSHM_ADMIN_AREAS_H

#include "nodes.h"

#define AREA_HELP                                                                     \
    "An AREA is a node or, on a grid, a rectangle by two corners: X,Y:X,Y.\n"         \
    "On a mesh it is the polygon under X,Y,Z, or those that a box X,Y,Z:X,Y,Z or a\n" \
    "circle:X,Y,Z,RADIUS[,HEIGHT] touches, or the off-mesh link:X,Y,Z, or a node.\n"  \
    "\"-\" reads any number of them from standard input."

void add_area(session *tool, area_list *areas, const char *text);

/* All of standard input, however often it is asked for. The caller frees it. */
char *copy_of_input(session *tool);

/* Goes through standard input up to the first problem, and puts the line's number before that. */
typedef void line_visitor(session *tool, char *line, void *context);
void visit_input_lines(session *tool, line_visitor *visit, void *context);

/* Adds the operands from `first` on. An operand "-" stands for the areas on standard input. */
void add_operands(session *tool, area_list *areas, size_t first);

/* The areas' nodes, rectangles row by row. Frees the areas; the caller frees the nodes. */
node_list expand_areas(const session *tool, area_list *areas);

/* add_operands() and expand_areas() in one. */
node_list operand_nodes(session *tool, size_t first);

/* Starts on a line of nodes. Where names may hold spaces, a line with a tab is split at tabs. */
word_reader read_words(const session *tool, char *line);

#endif
