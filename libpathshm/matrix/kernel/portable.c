#include "matrix/kernel/functions.h"

const kernel_ops portable_kernel = KERNEL_OF("portable", PORTABLE_SET);
