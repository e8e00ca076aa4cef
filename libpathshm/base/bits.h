/* Sets of small numbers, as arrays of 64-bit words. */
#ifndef PATHSHM_BASE_BITS_H
#define PATHSHM_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bit_words(size_t bits) {
    return (bits + 63) / 64;
}

static inline bool bit_test(const uint64_t *bits, size_t at) {
    return bits[at / 64] >> at % 64 & 1;
}

static inline void bit_set(uint64_t *bits, size_t at) {
    bits[at / 64] |= UINT64_C(1) << at % 64;
}

static inline void bit_clear(uint64_t *bits, size_t at) {
    bits[at / 64] &= ~(UINT64_C(1) << at % 64);
}

/* Sets the bit, and says whether it was clear. */
static inline bool bit_claim(uint64_t *bits, size_t at) {
    bool was_clear = !bit_test(bits, at);
    bit_set(bits, at);
    return was_clear;
}

/* Runs the next statement with `at` as each member in turn. `break` leaves only the current word.
 */
#define FOR_EACH_BIT(at, bits, words)                                               \
    for (size_t word_ = 0, words_ = (words); word_ < words_; word_++)               \
        for (uint64_t left_ = (bits)[word_], (at) = 0;                              \
             left_ && ((at) = word_ * 64 + (uint64_t)__builtin_ctzll(left_), true); \
             left_ &= left_ - 1)

#endif
