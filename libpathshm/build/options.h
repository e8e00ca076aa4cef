#ifndef PATHSHM_BUILD_OPTIONS_H
#define PATHSHM_BUILD_OPTIONS_H

#include "segment/name.h"

#include <pathshm_build.h>

/* How a build or a load begins: checks the name and the options, and that the name can be had.
 * Fields that are 0 stay 0. */
pathshm_status begin_build(const char *text, const pathshm_build_options *given, cache_name *name,
                           pathshm_build_options *options, pathshm_error *error);

#endif
