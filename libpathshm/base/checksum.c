#include "base/checksum.h"

#include <string.h>

enum {
    LANES = 8
};

/* One-to-one in each argument, so a change to a single word always changes the sum. */
static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15;
    return state << 29 | state >> 35;
}

static inline void mix_block(uint64_t lanes[LANES], const unsigned char *block) {
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++) {
        uint64_t word;
        memcpy(&word, block + i * sizeof word, sizeof word);
        lanes[i] = mix(lanes[i], word);
    }
}

uint64_t checksum(uint64_t seed, const void *data, size_t bytes) {
    uint64_t lanes[LANES] = {1, 2, 3, 4, 5, 6, 7, 8}, sum = mix(seed, bytes);
    const unsigned char *at = data;
    for (; bytes >= sizeof lanes; bytes -= sizeof lanes, at += sizeof lanes)
        mix_block(lanes, at);
    unsigned char tail[sizeof lanes] = {0};
    if (bytes)
        memcpy(tail, at, bytes);
    mix_block(lanes, tail);
    for (size_t i = 0; i < LANES; i++)
        sum = mix(sum, lanes[i]);
    return sum;
}
