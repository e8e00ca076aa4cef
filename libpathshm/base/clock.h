#ifndef PATHSHM_BASE_CLOCK_H
#define PATHSHM_BASE_CLOCK_H

#include <time.h>

static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Negative numbers and NaN are no time; anything over a year is a year. */
static inline struct timespec clock_span(double seconds) {
    const double year = 365.0 * 24 * 3600;
    seconds = seconds > year ? year : seconds > 0 ? seconds : 0;
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

/* A signal handler may cut it short. */
static inline void clock_sleep(double seconds) {
    struct timespec span = clock_span(seconds);
    nanosleep(&span, NULL);
}

#endif
