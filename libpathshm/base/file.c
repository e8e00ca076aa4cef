#include "base/file.h"

#include "base/status.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Writing to a plug fails, as it did while its number was closed. */
int open_apart(const char *path, int flags, unsigned mode) {
    int plugs[STDERR_FILENO + 2], count = 0;
    while (count <= STDERR_FILENO + 1 && (plugs[count] = open("/", O_PATH | O_CLOEXEC)) >= 0)
        if (plugs[count++] > STDERR_FILENO) {
            close(plugs[--count]);
            break;
        }
    int descriptor = open(path, flags | O_CLOEXEC, mode), cause = errno;
    /* Another thread has just freed one. */
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        int low = descriptor;
        descriptor = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        cause = errno;
        close(low);
    }
    while (count)
        close(plugs[--count]);
    errno = cause;
    return descriptor;
}

static int transfer(int descriptor, char *data, size_t bytes, uint64_t offset, bool writing) {
    for (size_t done = 0; done < bytes;) {
        off_t at = (off_t)(offset + done);
        ssize_t moved = writing ? pwrite(descriptor, data + done, bytes - done, at)
                                : pread(descriptor, data + done, bytes - done, at);
        if (moved == 0 || (moved < 0 && errno != EINTR))
            return moved ? errno : ENODATA;
        done += moved > 0 ? (size_t)moved : 0;
    }
    return 0;
}

int read_at(int descriptor, void *data, size_t bytes, uint64_t offset) {
    return transfer(descriptor, data, bytes, offset, false);
}

int write_at(int descriptor, const void *data, size_t bytes, uint64_t offset) {
    return transfer(descriptor, (char *)data, bytes, offset, true);
}

int link_unnamed(int descriptor, const char *path) {
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

pathshm_status new_file_fail(const new_file *file, int cause, pathshm_error *error) {
    return fail_system(error, cause, "can't write %.700s", file->label);
}

/* A symbolic link is followed rather than replaced. */
static bool find_place(new_file *file) {
    if (!realpath(file->label, file->path) &&
        snprintf(file->path, sizeof file->path, "%s", file->label) >= (int)sizeof file->path)
        return false;
    const char *slash = strrchr(file->path, '/');
    snprintf(file->folder, sizeof file->folder, "%.*s", slash ? (int)(slash - file->path) + 1 : 2,
             slash ? file->path : "./");
    return true;
}

/* Gives the file a temporary name: by a link if it is open already, and else by making it. */
static int name_temporarily(new_file *file) {
    for (unsigned number = 0;; number++) {
        snprintf(file->temporary, sizeof file->temporary, "%s.pathshm-saving-%u", file->folder,
                 number);
        if (file->descriptor >= 0 ? link_unnamed(file->descriptor, file->temporary) == 0
                                  : (file->descriptor = open_apart(
                                         file->temporary, O_CREAT | O_EXCL | O_RDWR, 0666)) >= 0)
            return 0;
        *file->temporary = '\0';
        if (errno != EEXIST)
            return errno;
    }
}

static int open_descriptor(new_file *file) {
    /* An unnamed file can be linked only through /proc. */
    if (access("/proc/self/fd", X_OK) == 0)
        file->descriptor = open_apart(file->folder, O_TMPFILE | O_RDWR, 0666);
    return file->descriptor >= 0 ? 0 : name_temporarily(file);
}

pathshm_status new_file_open(new_file *file, const char *path, uint64_t bytes,
                             pathshm_error *error) {
    *file = (new_file){.descriptor = -1, .label = path};
    if (!*path || !find_place(file))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the file's name is empty or too long");
    struct stat old;
    bool replaces = stat(file->path, &old) == 0;
    if (replaces && !S_ISREG(old.st_mode))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "%.700s is not a regular file", path);
    /* Writing past this limit would raise SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
        return FAIL(error, PATHSHM_NO_SPACE,
                    "%.700s needs %s and this process may make files of %s (ulimit -f)", path,
                    describe_bytes(bytes).text, describe_bytes(limit.rlim_cur).text);
    int cause = open_descriptor(file);
    if (cause)
        return new_file_fail(file, cause, error);
    /* Not every file system has permissions, so a refusal is no error. */
    if (replaces)
        fchmod(file->descriptor, old.st_mode & 0777);
    return PATHSHM_OK;
}

/* A link can't replace a file, so that takes a temporary name for an instant. */
static int take_name(new_file *file) {
    if (!*file->temporary) {
        if (link_unnamed(file->descriptor, file->path) == 0)
            return 0;
        int cause = errno == EEXIST ? name_temporarily(file) : errno;
        if (cause)
            return cause;
    }
    if (rename(file->temporary, file->path) != 0)
        return errno;
    *file->temporary = '\0';
    return 0;
}

/* A folder that may not be read, or whose file system has no such call, can't be flushed. */
static int flush_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    int cause = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    return cause;
}

pathshm_status new_file_commit(new_file *file, pathshm_error *error) {
    int cause = fsync(file->descriptor) == 0 ? take_name(file) : errno;
    if (!cause)
        cause = flush_folder(file->folder);
    return cause ? new_file_fail(file, cause, error) : PATHSHM_OK;
}

void new_file_close(new_file *file) {
    if (*file->temporary)
        unlink(file->temporary);
    close(file->descriptor);
}
