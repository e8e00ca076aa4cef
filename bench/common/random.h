/* The Mersenne Twister, so that a C++ program with std::mt19937 can draw the same cells. */
#ifndef PATHSHM_BENCH_RANDOM_H
#define PATHSHM_BENCH_RANDOM_H

#include <stdint.h>

#define TWISTER_WORDS 624

typedef struct twister {
    uint32_t words[TWISTER_WORDS];
    uint32_t next;
} twister;

void twister_seed(twister *random, uint32_t seed);
uint32_t random_below(twister *random, uint32_t bound);

/* From `low` to `high`, both included. */
int random_between(twister *random, int low, int high);

#endif
