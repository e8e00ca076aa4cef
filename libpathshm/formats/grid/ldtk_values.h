/* What the values of LDtk's IntGrid layers mean. The project defines them, and may name them. */
#ifndef PATHSHM_FORMATS_GRID_LDTK_VALUES_H
#define PATHSHM_FORMATS_GRID_LDTK_VALUES_H

#include "formats/text/element.h"
#include <pathshm_read.h>

typedef struct meaning {
    double value;
    bool wall, door;
    uint8_t cost;
} meaning;

/* Starts as zero, apart from the first three fields. */
typedef struct value_key {
    const source *in;
    const pathshm_read_options *options;
    const json_t *root;
    bool any_wall, any_door;
} value_key;

pathshm_status find_meaning(value_key *key, const json_t *instance, double value, meaning *found);

/* Notes whether --walls and --doors match a value that the layer could hold. */
void match_definitions(value_key *key, const json_t *instance);

/* A level may lack a value that others have, so only a list that matches no definition is a slip.
 * The error shows the values of `instance`. */
pathshm_status check_lists(const value_key *key, const json_t *instance);

#endif
