#include "query/lookup/assemble.h"
#include "query/lookup/sweep.h"
#include "query/lookup/trace.h"

const lookup_variant portable_lookup = {sweep, ascend, rise, trace, unpack_pieces};
