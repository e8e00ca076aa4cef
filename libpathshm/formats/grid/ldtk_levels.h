/* The levels of an LDtk project that the options pick, with their own files loaded. */
#ifndef PATHSHM_FORMATS_GRID_LDTK_LEVELS_H
#define PATHSHM_FORMATS_GRID_LDTK_LEVELS_H

#include "base/array.h"
#include "formats/text/element.h"

typedef struct ldtk_level {
    const char *name;
    const json_t *entry; /* in the project */
    source file;         /* if it is saved apart */
    json_t *external;
    const json_t *layers;
} ldtk_level;

typedef ARRAY(ldtk_level) ldtk_levels;

/* `root` is a project or a lone level. free_levels() is due whatever the result. */
pathshm_status pick_levels(ldtk_levels *levels, const source *in, const json_t *root,
                           const char *names);
void free_levels(ldtk_levels *levels);

#endif
