#include "matrix/kernel/kernel.h"

#include <string.h>

const kernel_ops *kernel_for(instruction_set set) {
#ifdef X86_KERNELS
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    /* VBMI2 goes unused, but marks the processors that keep their clock rate under 512 bits. */
    bool avx512 = avx2 && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
    if (set == AVX2_SET && avx2)
        return &avx2_kernel;
    if (set == AVX512_SET && avx512)
        return &avx512_kernel;
#elif defined(NEON_KERNEL)
    if (set == NEON_SET)
        return &neon_kernel;
#endif
    return set == PORTABLE_SET ? &portable_kernel : NULL;
}

const kernel_ops *choose_kernel(void) {
    const char *wanted = getenv("PATHSHM_KERNEL");
    const kernel_ops *chosen = &portable_kernel;
    for (unsigned set = 0; set < INSTRUCTION_SETS; set++) {
        const kernel_ops *next = kernel_for(set);
        if (next && !(wanted && strcmp(wanted, chosen->name) == 0))
            chosen = next;
    }
    return chosen;
}
