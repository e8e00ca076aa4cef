/* Edits, and every other call that may wait. */
#include "../../common/edit_list.h"
#include "call.h"

/* An edit as edits.ts packs it, which has checked that all but the weight are small whole numbers.
 */
typedef struct packed_edit {
    double action; /* negative for an arc's */
    double node, cost_or_weight, width_or_to, height_or_flags;
} packed_edit;

static pathshm_status unpack(edit_list *list, const packed_edit *edit) {
    if (edit->action < 0)
        return edit_list_add_arc(list, (pathshm_arc_edit){.action = (uint16_t)-edit->action,
                                                          .flags = (uint16_t)edit->height_or_flags,
                                                          .from = (pathshm_node)edit->node,
                                                          .to = (pathshm_node)edit->width_or_to,
                                                          .weight = edit->cost_or_weight});
    long long size[] = {(long long)edit->width_or_to, (long long)edit->height_or_flags};
    return edit_list_add(list, (int)edit->action, (long long)edit->cost_or_weight,
                         (pathshm_node)edit->node, size[0] < 0 ? NULL : size);
}

/* The caller frees the list either way. */
static bool read_edits(napi_env env, napi_value value, bool with_arcs, edit_list *list) {
    array numbers;
    if (!read_array(env, value, napi_float64_array, &numbers))
        return false;
    for (size_t i = 0; i < numbers.count * sizeof(double) / sizeof(packed_edit); i++) {
        pathshm_status status = unpack(list, (const packed_edit *)numbers.items + i);
        if (status != PATHSHM_OK)
            return fail(env, status, list->fault);
    }
    return with_arcs || !list->arc_count || fail(env, PATHSHM_BAD_ARGUMENT, PRIVATE_BATCH_MESSAGE);
}

static napi_value view_apply(call *asked) {
    pathshm_view *view = unbox(asked->env, asked->args[0]);
    edit_list list = {0};
    if (view && read_edits(asked->env, asked->args[1], false, &list))
        passes(asked, pathshm_view_apply(asked->handle, view, list.edits, list.count));
    edit_list_free(&list);
    return NULL;
}

static napi_value view_avoid(call *asked) {
    pathshm_view *view = unbox(asked->env, asked->args[0]);
    array nodes;
    if (view && read_array(asked->env, asked->args[1], napi_uint32_array, &nodes))
        passes(asked, pathshm_view_avoid(asked->handle, view, nodes.items, nodes.count));
    return NULL;
}

static napi_value view_clear(call *asked) {
    pathshm_view_clear(unbox(asked->env, asked->first));
    return NULL;
}

static napi_value would_cut(call *asked) {
    edit_list list = {0};
    array places;
    size_t cut = 0;
    napi_value status = NULL;
    if (read_edits(asked->env, asked->args[0], true, &list) &&
        read_array(asked->env, asked->args[1], napi_uint32_array, &places))
        status = with_status(asked, edit_list_would_cut(&list, asked->handle, places.items,
                                                        places.count, &asked->options, &cut));
    asked->shared->found.value = (double)cut;
    edit_list_free(&list);
    return status;
}

/* native.ts has these in the same order. */
typedef enum job_kind {
    APPLY,
    CREATE_VIEW,
    DESTROY_VIEW,
    SYNC,
    WAIT,
    REPAIR,
    REPAIR_WAIT,
    CHECK,
    FIX,
    SAVE,
    DESTROY
} job_kind;

/* lane.ts gives a handle one job at a time, and keeps it open meanwhile. */
typedef struct job {
    task task;
    job_kind kind;
    pathshm *handle;
    char *text;
    pathshm_state state;
    double seconds;
    edit_list edits;
    pathshm_status status;
    uint64_t answer;
    pathshm_error error;
} job;

static pathshm_status apply(job *work) {
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.named_view = work->text;
    batch.generation = work->state.generation;
    batch.version = work->state.version;
    return edit_list_apply(&work->edits, work->handle, batch, &work->answer);
}

static pathshm_status check(job *work) {
    pathshm_check_report report = {0};
    pathshm_status status =
        pathshm_check(work->handle, work->kind == FIX ? PATHSHM_CHECK_FIX : 0, &report);
    work->answer = report.regions_fixed;
    return status;
}

static pathshm_status perform(job *work) {
    switch (work->kind) {
    case APPLY:
        return apply(work);
    case CREATE_VIEW:
        return pathshm_named_view_create(work->handle, work->text);
    case DESTROY_VIEW:
        return pathshm_named_view_destroy(work->handle, work->text);
    case SYNC:
        return pathshm_sync(work->handle, work->state.version, work->seconds);
    case WAIT:
        return pathshm_wait(work->handle, &work->state, work->seconds);
    case REPAIR:
        return pathshm_repair(work->handle);
    case REPAIR_WAIT:
        return pathshm_repair_wait(work->handle, work->seconds);
    case SAVE:
        return pathshm_save(work->handle, work->text);
    case DESTROY:
        return pathshm_destroy(work->text, &work->error);
    default:
        return check(work);
    }
}

static void job_run(task *self) {
    job *work = (job *)self;
    work->status = perform(work);
    if (work->status < 0 && work->handle)
        snprintf(work->error.message, sizeof work->error.message, "%s",
                 pathshm_last_error(work->handle));
}

static void job_free(job *work) {
    edit_list_free(&work->edits);
    free(work->text);
    free(work);
}

static napi_value job_finish(napi_env env, task *self, bool *failed) {
    job *work = (job *)self;
    *failed = work->status < 0;
    napi_value answer = *failed ? make_error(env, work->status, work->error.message)
                                : make_number(env, (double)work->answer);
    job_free(work);
    return answer;
}

/* From the handle, the kind, and then text, generation, version, seconds and edits if given. */
static job *read_job(call *asked) {
    napi_env env = asked->env;
    const napi_value *args = asked->args;
    job *work = allocate(env, 1, sizeof *work);
    double kind;
    if (!work)
        return NULL;
    if (read_number(env, args[0], &kind) &&
        (kind == DESTROY || (work->handle = unbox(env, asked->first))) &&
        (!is_given(env, args[1]) || (work->text = read_text(env, args[1]))) &&
        (!is_given(env, args[2]) || read_id(env, args[2], &work->state.generation)) &&
        (!is_given(env, args[3]) || read_id(env, args[3], &work->state.version)) &&
        (!is_given(env, args[4]) || read_number(env, args[4], &work->seconds)) &&
        (!is_given(env, args[5]) || read_edits(env, args[5], true, &work->edits))) {
        work->kind = (job_kind)kind;
        work->task = (task){.run = job_run, .finish = job_finish};
        return work;
    }
    job_free(work);
    return NULL;
}

static napi_value run_now(call *asked) {
    job *work = read_job(asked);
    if (!work)
        return NULL;
    bool failed;
    job_run(&work->task);
    napi_value answer = job_finish(asked->env, &work->task, &failed);
    if (failed)
        napi_throw(asked->env, answer);
    return failed ? NULL : answer;
}

static napi_value run_later(call *asked) {
    job *work = read_job(asked);
    return work ? task_start(asked->env, &work->task) : NULL;
}

const function edit_functions[] = {
    {"viewApply", PLAIN, view_apply},
    {"viewAvoid", PLAIN, view_avoid},
    {"viewClear", FREE, view_clear},
    {"wouldCut", QUERY, would_cut},
    {"runNow", FREE, run_now},
    {"runLater", FREE, run_later},
    {0},
};
