#include "segment/token.h"

#include "base/crash_point.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

/* The bytes below are for other locks. */
static struct flock lock_on(uint64_t number) {
    return (struct flock){.l_type = F_WRLCK,
                          .l_whence = SEEK_SET,
                          .l_start = (off_t)(16 + number % (UINT64_C(1) << 62)),
                          .l_len = 1};
}

token *token_create(void) {
    token *ours =
        mmap(NULL, sizeof *ours, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (ours == MAP_FAILED)
        return NULL;
    if (madvise(ours, sizeof *ours, MADV_WIPEONFORK) == 0)
        return ours;
    munmap(ours, sizeof *ours);
    return NULL;
}

void token_destroy(token *ours) {
    if (!ours)
        return;
    if (ours->lock_mapping)
        munmap(ours->lock_mapping, 1);
    munmap(ours, sizeof *ours);
}

/* A number is in use only if the counter was damaged. */
static int lock_a_number(_Atomic uint64_t *counter, int descriptor, uint64_t *number) {
    for (int tries = 0;; tries++) {
        CRASH_POINT();
        *number = atomic_fetch_add(counter, 1) + 1;
        struct flock lock = lock_on(*number);
        if (*number && fcntl(descriptor, F_OFD_SETLK, &lock) == 0)
            return 0;
        if (*number && ((errno != EAGAIN && errno != EACCES) || tries == 1 << 16))
            return errno;
    }
}

int token_make(token *ours, _Atomic uint64_t *counter, int descriptor, bool is_private) {
    uint64_t number, none = 0;
    int cause = lock_a_number(counter, descriptor, &number);
    if (cause)
        return cause;
    void *mapping = is_private ? mmap(NULL, 1, PROT_NONE, MAP_SHARED, descriptor, 0) : NULL;
    if (mapping == MAP_FAILED)
        return errno;
    cause = mapping && madvise(mapping, 1, MADV_DONTFORK) != 0 ? errno : 0;
    if (!cause && atomic_compare_exchange_strong(&ours->number, &none, number))
        ours->lock_mapping = mapping;
    else if (mapping)
        munmap(mapping, 1);
    return cause;
}

/* F_GETLK, unlike F_OFD_GETLK, also sees a lock that was taken through this very descriptor. */
bool token_is_alive(int descriptor, uint64_t number) {
    struct flock lock = lock_on(number);
    lock.l_type = F_RDLCK;
    return fcntl(descriptor, F_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}
