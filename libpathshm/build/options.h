/* Checking the options of a build or a load, and filling in their defaults. */
#ifndef PATHSHM_BUILD_OPTIONS_H
#define PATHSHM_BUILD_OPTIONS_H

#include "build/map.h"
#include "segment/name.h"

/* How a build or a load begins: checks the name, the flags and the permissions, and that the name
 * can be had. Fields that are 0 stay 0. */
pathshm_status begin_build(const char *text, const pathshm_build_options *given, cache_name *name,
                           pathshm_build_options *options, pathshm_error *error);

/* Checks the options that shape a cache against each other and the map, and fills in defaults. */
pathshm_status settle_options(const pathshm_map *map, pathshm_build_options *options,
                              pathshm_error *error);

#endif
