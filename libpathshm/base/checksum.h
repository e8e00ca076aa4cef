/* A quick 64-bit checksum against accidents, not against forgery. */
#ifndef PATHSHM_BASE_CHECKSUM_H
#define PATHSHM_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* To sum several blocks, pass each one's result as the next one's `seed`. */
uint64_t checksum(uint64_t seed, const void *data, size_t bytes);

#endif
