/* A saved file's regions, checked and turned into the dissection that the builder shapes a tree
 * from. That shaping refuses regions which do not separate the map. */
#ifndef PATHSHM_BUILD_LOAD_PARTITION_H
#define PATHSHM_BUILD_LOAD_PARTITION_H

#include "build/blueprint.h"
#include "build/load/contents.h"

/* In place of dissect() and blueprint_regions(). */
pathshm_status blueprint_saved_regions(blueprint *plan, const saved_file *file,
                                       const saved_contents *contents);

#endif
