#include "matrix/valleys.h"
#include "query/lookup/variants.h"

#ifdef X86_KERNELS
#define PART_LANES 16
#include "query/lookup/assemble.h"
#include "query/lookup/sweep.h"
#include "query/lookup/trace.h"

const lookup_variant avx512_lookup = {sweep, ascend, rise, trace, unpack_pieces};
END_OF_KERNEL
#endif
