#include "matrix/valleys.h"
#include "query/lookup/variants.h"

#ifdef NEON_KERNEL
#define PART_LANES 4
#include "query/lookup/assemble.h"
#include "query/lookup/sweep.h"
#include "query/lookup/trace.h"

const lookup_variant neon_lookup = {sweep, ascend, rise, trace, unpack_pieces};
#endif
