#include "random.h"

#define MIDDLE_WORD 397

void twister_seed(twister *random, uint32_t seed) {
    for (uint32_t i = 0; i < TWISTER_WORDS; i++) {
        random->words[i] = seed;
        seed = 1812433253u * (seed ^ seed >> 30) + i + 1;
    }
    random->next = 0;
}

uint32_t random_below(twister *random, uint32_t bound) {
    uint32_t *words = random->words, at = random->next;
    random->next = (at + 1) % TWISTER_WORDS;
    uint32_t joined = (words[at] & 0x80000000u) | (words[random->next] & 0x7fffffffu);
    uint32_t word =
        words[(at + MIDDLE_WORD) % TWISTER_WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908b0dfu : 0);
    words[at] = word;
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680u;
    word ^= word << 15 & 0xefc60000u;
    return (word ^ word >> 18) % bound;
}

int random_between(twister *random, int low, int high) {
    return low + (int)random_below(random, (uint32_t)(high - low + 1));
}
