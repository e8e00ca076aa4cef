#include "build/memory.h"

#include "base/array.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_LIMIT (UINT64_C(1) << 62) /* version 1 writes a larger number for that */

/* Cached files are given up on demand, so only these two kinds of use count. */
typedef struct hierarchy {
    const char *controller; /* as /proc/self/cgroup has it */
    const char *mount, *limit_file;
    const char *private_key, *shared_key;
} hierarchy;

static const hierarchy HIERARCHIES[] = {
    {"::", "/sys/fs/cgroup", "memory.max", "anon ", "shmem "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss ", "total_shmem "}};

static FILE *open_in(const char *folder, const char *file) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, file) < (int)sizeof path ? fopen(path, "re")
                                                                                 : NULL;
}

/* The number that follows `key` at the start of a line, or `absent`. */
static uint64_t read_number(const char *folder, const char *file, const char *key,
                            uint64_t absent) {
    FILE *in = open_in(folder, file);
    if (!in)
        return absent;
    char line[128], *digits = line + strlen(key), *end = digits;
    uint64_t number = 0;
    while (end == digits && fgets(line, sizeof line, in))
        if (strncmp(line, key, strlen(key)) == 0)
            number = strtoull(digits, &end, 10);
    fclose(in);
    return end == digits ? absent : number;
}

uint64_t machine_room(const char *root) {
    uint64_t available = read_number(root, "proc/meminfo", "MemAvailable:", NO_LIMIT);
    uint64_t swap = read_number(root, "proc/meminfo", "SwapFree:", 0);
    return available == NO_LIMIT ? UINT64_MAX : (available + swap) * 1024;
}

uint64_t mapped_bytes(void) {
    return read_number("", "proc/self/status", "VmSize:", 0) * 1024;
}

static uint64_t room_in_group(const hierarchy *kind, const char *folder) {
    uint64_t limit = read_number(folder, kind->limit_file, "", NO_LIMIT);
    if (limit >= NO_LIMIT)
        return UINT64_MAX;
    uint64_t used = read_number(folder, "memory.stat", kind->private_key, 0) +
                    read_number(folder, "memory.stat", kind->shared_key, 0);
    return limit - MIN(limit, used);
}

/* In a container the group's own folder may be missing, and its limit be at the top instead. */
static uint64_t room_up_from(const hierarchy *kind, const char *root, const char *group) {
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%.*s", root, kind->mount, (int)strcspn(group, "\n"),
                 group) >= (int)sizeof folder)
        return UINT64_MAX;
    uint64_t least = UINT64_MAX;
    for (char *top = folder + strlen(root) + strlen(kind->mount), *slash;; *slash = '\0') {
        uint64_t room = room_in_group(kind, folder);
        least = MIN(least, room);
        slash = strrchr(top, '/');
        if (!slash)
            return least;
    }
}

uint64_t cgroup_room(const char *root) {
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return UINT64_MAX;
    uint64_t least = UINT64_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        const char *rest = line + strspn(line, "0123456789");
        for (const hierarchy *kind = HIERARCHIES; kind < HIERARCHIES + COUNT_OF(HIERARCHIES);
             kind++) {
            size_t length = strlen(kind->controller);
            uint64_t room = strncmp(rest, kind->controller, length) == 0
                                ? room_up_from(kind, root, rest + length)
                                : UINT64_MAX;
            least = MIN(least, room);
        }
    }
    fclose(groups);
    return least;
}
