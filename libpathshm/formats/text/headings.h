/* Which column of a table is which. */
#ifndef PATHSHM_FORMATS_TEXT_HEADINGS_H
#define PATHSHM_FORMATS_TEXT_HEADINGS_H

#include "formats/text/table.h"

/* Headings are compared in lower case, without punctuation, units in brackets, or words such as
 * "node" and "id". `names` has tiers separated by '|', the best first; a tier that starts with '*'
 * holds parts of headings. */
typedef struct column_role {
    const char *description, *names;
} column_role;

bool heading_fits(span heading, const char *names);

/* The first row near the top with no numbers and with headings for both roles, or NULL. */
const table_row *find_header(const table *rows, const column_role *one, const column_role *other);

/* Gives each role its column, or NO_COLUMN. Two equally good headings are an error. */
pathshm_status assign_columns(const table *rows, const table_row *header, const column_role *roles,
                              size_t count, size_t *columns);

/* Whether the row is data under `header`, which may be NULL, rather than a remark or a repeat. */
bool is_data_row(const table *rows, const table_row *header, const table_row *row);

/* A field too many means that the others may be in the wrong columns. */
pathshm_status check_row_width(const table *rows, const table_row *row, size_t columns);

#endif
