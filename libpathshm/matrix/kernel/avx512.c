#include "matrix/form.h"

#ifdef X86_KERNELS
#define PART_LANES 16
#include "matrix/kernel/functions.h"

const kernel_ops avx512_kernel = KERNEL_OF("avx512", AVX512_SET);
END_OF_KERNEL
#endif
