/* Reading and writing all of a range, and making a file that appears whole or not at all. */
#ifndef PATHSHM_BASE_FILE_H
#define PATHSHM_BASE_FILE_H

#include <limits.h>
#include <pathshm.h>
#include <stdbool.h>

/* Like open(), with O_CLOEXEC, but the result is never a standard stream's number, not even for an
 * instant: a host that has closed standard error and still logs would write into the file. */
int open_apart(const char *path, int flags, unsigned mode);

/* Both return 0 or the cause, which is ENODATA if the file ends too soon. */
int read_at(int descriptor, void *data, size_t bytes, uint64_t offset);
int write_at(int descriptor, const void *data, size_t bytes, uint64_t offset);

/* Gives a file that was opened with O_TMPFILE a name. Returns as linkat() does. */
int link_unnamed(int descriptor, const char *path);

/* Where the file system allows, it has no name until it is complete, so a kill leaves nothing. */
typedef struct new_file {
    int descriptor;
    const char *label; /* the path as the caller gave it */
    char path[PATH_MAX], folder[PATH_MAX];
    char temporary[PATH_MAX + 32]; /* the name that it has meanwhile, or "" */
} new_file;

/* Opens a file that will have `bytes`, to replace the regular file at `path` if there is one. */
pathshm_status new_file_open(new_file *file, const char *path, uint64_t bytes,
                             pathshm_error *error);

/* Describes a failure to write the file. */
pathshm_status new_file_fail(const new_file *file, int cause, pathshm_error *error);

/* Puts the file on the disk, and then under its name. */
pathshm_status new_file_commit(new_file *file, pathshm_error *error);

/* Call after a successful new_file_open(), committed or not. */
void new_file_close(new_file *file);

#endif
