/* A cache's name, and the files in the shared-memory folder that go with it. */
#ifndef PATHSHM_SEGMENT_NAME_H
#define PATHSHM_SEGMENT_NAME_H

#include <pathshm.h>

/* Where glibc's shm_open() keeps its objects. Paths are used because it can't link or rename. */
#define SHM_FOLDER "/dev/shm"
#define CACHE_PREFIX "pathshm."

enum {
    MAX_NAME = 200
};

typedef struct cache_name {
    char text[MAX_NAME + 1];
    char path[MAX_NAME + 32];
    char next_path[MAX_NAME + 32]; /* a replacement's, for an instant; no cache can have it */
} cache_name;

/* Refuses any name that could lead out of the folder. */
pathshm_status cache_name_from(const char *text, cache_name *name, pathshm_error *error);

#endif
