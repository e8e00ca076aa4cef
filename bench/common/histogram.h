/* Counts of times, in fixed memory, to within 2%. */
#ifndef PATHSHM_BENCH_HISTOGRAM_H
#define PATHSHM_BENCH_HISTOGRAM_H

#include <math.h>
#include <stdint.h>

#define STEP_BITS 5 /* each power of two has 32 buckets */
#define BUCKETS ((64 - STEP_BITS + 1) << STEP_BITS)

typedef struct histogram {
    uint64_t counts[BUCKETS], total;
} histogram;

static inline void histogram_add(histogram *times, double us) {
    uint64_t ns = (uint64_t)(us * 1000);
    int shift = 63 - STEP_BITS - __builtin_clzll(ns | 1u << STEP_BITS);
    times->counts[((uint64_t)shift << STEP_BITS) + (ns >> shift)]++;
    times->total++;
}

static inline void histogram_merge(histogram *sum, const histogram *part) {
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        sum->counts[bucket] += part->counts[bucket];
    sum->total += part->total;
}

/* The microseconds that `share` of the times are within, or NAN if there are none. */
static inline double histogram_quantile(const histogram *times, double share) {
    uint64_t seen = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        seen += times->counts[bucket];
        if ((double)seen > share * (double)times->total) {
            int shift = bucket >> STEP_BITS ? (bucket >> STEP_BITS) - 1 : 0;
            return ldexp(bucket - (shift << STEP_BITS) + 0.5, shift) / 1000;
        }
    }
    return NAN;
}

#endif
