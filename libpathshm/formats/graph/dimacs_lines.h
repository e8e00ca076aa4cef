/* The lines of a DIMACS file, whether it holds arcs or coordinates. */
#ifndef PATHSHM_FORMATS_GRAPH_DIMACS_LINES_H
#define PATHSHM_FORMATS_GRAPH_DIMACS_LINES_H

#include "formats/text/number.h"

typedef struct dimacs_file {
    const source *in;
    const char *keyword, *form; /* of the data lines */
    number_style style;
    line_reader lines;
    word_list words;
    word_list problem;
    size_t problem_line;
} dimacs_file;

bool is_dimacs(const source *in);

/* Finds the problem line and the style of the numbers. The first three fields are set. */
void dimacs_survey(dimacs_file *file);

/* Moves to the next data line, and leaves `words` empty at the end. */
pathshm_status dimacs_next(dimacs_file *file);

#endif
