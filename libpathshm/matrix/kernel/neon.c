#include "matrix/form.h"

#ifdef NEON_KERNEL
#define PART_LANES 4
#include "matrix/kernel/functions.h"

const kernel_ops neon_kernel = KERNEL_OF("neon", NEON_SET);
#endif
