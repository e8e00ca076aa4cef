#include "support/test.h"

#include <stdlib.h>

static uint64_t chosen_seed(void) {
    const char *text = getenv("PATHSHM_SEED");
    return text ? strtoull(text, NULL, 10) : 0;
}

rng rng_seeded(uint64_t seed) {
    return (rng){seed + chosen_seed() * 1000003};
}

bool has_default_maps(void) {
    return chosen_seed() == 0;
}

/* SplitMix64. */
uint32_t rng_below(rng *random, uint32_t bound) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (uint32_t)(((bits ^ bits >> 31) >> 32) * bound >> 32);
}
