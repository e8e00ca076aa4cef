#include "matrix/form.h"

#ifdef X86_KERNELS
#define PART_LANES 8
#include "matrix/kernel/functions.h"

const kernel_ops avx2_kernel = KERNEL_OF("avx2", AVX2_SET);
END_OF_KERNEL
#endif
