/* Giving a name to a segment. draft.h argues the order. */
#include "base/file.h"
#include "base/status.h"
#include "build/draft.h"
#include "build/keep.h"
#include "cache/editors.h"
#include "segment/incumbent.h"
#include "segment/lock.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No cache gets this far by editing, so a higher version is damage. */
#define PLAUSIBLE_VERSIONS (UINT64_C(1) << 62)

static pathshm_status name_is_taken(const cache_name *name, pathshm_error *error) {
    return FAIL(error, PATHSHM_EXISTS,
                "a cache named \"%s\" exists already; destroy it, or build with --replace",
                name->text);
}

pathshm_status draft_check_name(const cache_name *name, const pathshm_build_options *options,
                                pathshm_error *error) {
    struct stat info;
    if (!(options->flags & PATHSHM_BUILD_REPLACE) && lstat(name->path, &info) == 0)
        return name_is_taken(name, error);
    return PATHSHM_OK;
}

/* `old` is the file being replaced, or NULL. */
static pathshm_status set_access(const draft *made, const pathshm_build_options *options,
                                 const struct stat *old, pathshm_error *error) {
    /* Only root can hand the file to the old owner, whose workers would otherwise be shut out. */
    uid_t owner = old && geteuid() == 0 ? old->st_uid : (uid_t)-1;
    gid_t group = options->group != PATHSHM_DEFAULT ? options->group
                  : old                             ? old->st_gid
                                                    : (gid_t)-1;
    mode_t mode = options->permissions != PATHSHM_DEFAULT ? options->permissions
                  : old                                   ? old->st_mode & 0777
                                                          : 0600;
    if (fchown(made->descriptor, owner, group) != 0)
        return fail_system(error, errno, "can't give the cache to group %u", group);
    if (fchmod(made->descriptor, mode) != 0)
        return fail_system(error, errno, "can't set the cache's permissions");
    return PATHSHM_OK;
}

static int link_draft(const draft *made, const char *path) {
    CRASH_POINT();
    return link_unnamed(made->descriptor, path);
}

static pathshm_status publish_first(const draft *made, const cache_name *name,
                                    const pathshm_build_options *options, pathshm_error *error) {
    TRY(set_access(made, options, NULL, error));
    if (link_draft(made, name->path) == 0)
        return PATHSHM_OK;
    return errno == EEXIST ? name_is_taken(name, error)
                           : fail_system(error, errno, "can't make %s", name->path);
}

/* Versions go on from the old map's, so that waiting for one of those ends at once. So do the mark
 * and what it follows, which belong to the name. The draft's own edits are stamped with versions
 * that must not be in the future. */
static void carry_on(const segment *next, const incumbent *old, const segment *whole) {
    control *versions = next->control;
    uint64_t own = applied_version(next), last = old->layout_version ? *old->committed : 0;
    uint64_t version = last < PLAUSIBLE_VERSIONS ? MAX(own, last) : own;
    summary ours, theirs;
    summary_load(next, own, &ours);
    if (whole && summary_load(whole, last, &theirs)) {
        char source[PATHSHM_SOURCE_MAX];
        pathshm_relay_report report;
        memcpy(ours.mark, theirs.mark, sizeof ours.mark);
        read_source(whole, source);
        write_source(next, *source ? source : NULL);
        words_load(&report, whole->control->relay_report, sizeof report);
        words_store(versions->relay_report, &report, sizeof report);
    }
    versions->summaries[0].version = versions->summaries[1].version = NO_VERSION;
    summary_store(next, version, version, &ours);
    versions->repaired += version - own;
    versions->committed = versions->applied = versions->first_version = version;
}

static pathshm_status take_over(const draft *made, const cache_name *name, const incumbent *old,
                                pathshm_error *error) {
    set_moving(old, true);
    remove_name(name->next_path);
    if (link_draft(made, name->next_path) == 0) {
        CRASH_POINT();
        if (rename(name->next_path, name->path) == 0)
            return PATHSHM_OK;
    }
    int cause = errno;
    remove_name(name->next_path);
    set_moving(old, false);
    return fail_system(error, cause, "can't replace %s", name->path);
}

/* The draft's matrices are stale where the edits lie, until a repairer comes. */
static pathshm_status carry_edits(const draft *made, const segment *old, dropped_edits *dropped,
                                  pathshm_error *error) {
    batch gathered = {.shared = made->shared, .error = error};
    uint64_t version;
    pathshm_status status = keep_edits(old, &gathered, dropped);
    if (status == PATHSHM_OK)
        status = batch_commit(&gathered, &version);
    batch_free(&gathered);
    return status;
}

static pathshm_status replace_locked(const draft *made, const incumbent *old,
                                     const pathshm_build_options *options, dropped_edits *dropped,
                                     pathshm_error *error) {
    const cache_name *name = &made->shared->name;
    bool keeps = options->flags & PATHSHM_BUILD_KEEP_EDITS;
    if (keeps && old->layout_version && old->layout_version != SEGMENT_VERSION)
        return FAIL(
            error, PATHSHM_BAD_ARGUMENT,
            "the cache \"%s\" was built by another release, whose edits can't be read here; "
            "save it with that release, and load the file with this one first",
            name->text);
    TRY(set_access(made, options, &old->info, error));
    segment *whole;
    pathshm_status status = attach_incumbent(old, name, &whole, keeps ? error : NULL);
    if (!keeps)
        status = PATHSHM_OK;
    else if (status == PATHSHM_OK)
        status = carry_edits(made, whole, dropped, error);
    if (status == PATHSHM_OK) {
        carry_on(made->shared, old, whole);
        status = take_over(made, name, old, error);
    }
    segment_release(whole);
    return status;
}

static pathshm_status publish_over(const draft *made, const cache_name *name,
                                   const pathshm_build_options *options, pathshm_error *error) {
    incumbent old;
    dropped_edits dropped = {0};
    TRY(lock_incumbent(name, DEFAULT_TIMEOUT, &old, error));
    pathshm_status status = replace_locked(made, &old, options, &dropped, error);
    release_incumbent(&old);
    if (status == PATHSHM_OK)
        report_dropped(&dropped, options);
    free(dropped.items);
    return status;
}

pathshm_status draft_publish(const draft *made, const cache_name *name,
                             const pathshm_build_options *options, pathshm_error *error) {
    segment *shared = made->shared;
    memcpy(shared->base, &shared->header, sizeof shared->header);
    shared->header.fixed_checksum = layout_checksum(shared->base, &shared->plan);
    memcpy(shared->base, &shared->header, sizeof shared->header);
    if (!(options->flags & PATHSHM_BUILD_REPLACE))
        return publish_first(made, name, options, error);
    /* Another builder may make or destroy the name between our two tries. */
    for (int tries = 0;; tries++) {
        pathshm_status status = publish_over(made, name, options, error);
        if (status == PATHSHM_NO_CACHE)
            status = publish_first(made, name, options, error);
        if (status != PATHSHM_EXISTS || tries == 8)
            return status;
    }
}
