/* The fixed words of the public enums. */
#include <pathshm.h>

const char *pathshm_version(void) {
    return PATHSHM_VERSION;
}

const char *pathshm_status_name(pathshm_status status) {
    static const char *const answers[] = {
        "ok",         "partial",     "unreachable",  "start_blocked", "goal_blocked",
        "over_limit", "over_budget", "short_buffer", "cut",           "behind"};
    static const char *const errors[] = {"bad_argument", "bad_node", "no_cache",  "exists",
                                         "denied",       "busy",     "timeout",   "no_repairer",
                                         "no_memory",    "no_space", "too_large", "bad_file",
                                         "damaged",      "gone",     "system",    "conflict"};
    if (status < PATHSHM_CONFLICT || status > PATHSHM_BEHIND)
        return "unknown";
    return status < 0 ? errors[-status - 1] : answers[status];
}

const char *pathshm_source_name(pathshm_source source) {
    static const char *const names[] = {"none", "line", "matrix", "search", "bstar"};
    return (unsigned)source <= PATHSHM_SOURCE_BSTAR ? names[source] : "unknown";
}
