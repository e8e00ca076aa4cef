/* Checking the profiles that a cache is to be built with. */
#ifndef PATHSHM_BUILD_PROFILES_H
#define PATHSHM_BUILD_PROFILES_H

#include "build/map.h"

/* `options` has its `hex` settled. */
pathshm_status check_profiles(const pathshm_map *map, const pathshm_build_options *options,
                              pathshm_error *error);

#endif
