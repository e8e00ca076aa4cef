/* Which regions are boxes, and so can be open and need no matrix. See tree_region.is_box. */
#ifndef PATHSHM_BUILD_PARTITION_BOXES_H
#define PATHSHM_BUILD_PARTITION_BOXES_H

#include "matrix/shape.h"

/* Sets the box fields of `regions`, which are the tree's. False if memory ran out. */
bool find_boxes(const region_tree *tree, tree_region *regions);

#endif
