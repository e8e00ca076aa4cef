/* builder.node: libpathshm-build. It is an addon of its own, so that a process that only queries
 * loads neither METIS nor the readers' libraries. */
#include "../../common/recipe.h"
#include "values.h"

#include <stdio.h>

typedef struct build_task {
    task task;
    recipe job;
    pathshm_status status;
} build_task;

static bool set_value(napi_env env, recipe *job, const field *which, napi_value value) {
    double number;
    array items;
    bool taken;
    if (field_takes_number(which)) {
        if (!read_number(env, value, &number))
            return false;
        taken = recipe_set_number(job, which, number);
    } else {
        bool doubles = which->kind == FIELD_NUMBERS;
        if (!read_array(env, value, doubles ? napi_float64_array : napi_uint8_array, &items))
            return false;
        taken =
            recipe_set_bytes(job, which, items.items, items.count * (doubles ? sizeof number : 1));
    }
    return taken || fail(env, PATHSHM_BAD_ARGUMENT, job->error.message);
}

/* The settings are names and values in turn. build.ts has made each a number or a typed array. */
static bool set(napi_env env, recipe *job, napi_value settings, uint32_t index) {
    napi_value key = NULL, value = NULL;
    napi_get_element(env, settings, index, &key);
    napi_get_element(env, settings, index + 1, &value);
    char *name = read_text(env, key);
    if (!name)
        return false;
    const field *which = recipe_field(name);
    if (!which)
        snprintf(job->error.message, sizeof job->error.message, "%s is not an option of a build",
                 name);
    free(name);
    return which ? set_value(env, job, which, value) : wrong_type(env, job->error.message);
}

static void run(task *self) {
    build_task *work = (build_task *)self;
    work->status = recipe_run(&work->job);
}

static napi_value finish(napi_env env, task *self, bool *failed) {
    build_task *work = (build_task *)self;
    const char *notes[] = {work->job.summary, work->job.warnings, work->job.dropped};
    napi_value answer = NULL;
    *failed = work->status != PATHSHM_OK;
    if (*failed)
        answer = make_error(env, work->status, work->job.error.message);
    else if (napi_create_array(env, &answer) == napi_ok)
        for (uint32_t i = 0; i < sizeof notes / sizeof *notes; i++)
            napi_set_element(env, answer, i, make_text(env, notes[i]));
    recipe_free(&work->job);
    free(work);
    return answer;
}

static napi_value build(napi_env env, napi_callback_info info) {
    napi_value settings;
    size_t given = 1;
    uint32_t count, taken = 0;
    if (napi_get_cb_info(env, info, &given, &settings, NULL, NULL) != napi_ok ||
        napi_get_array_length(env, settings, &count) != napi_ok)
        return NULL;
    build_task *work = allocate(env, 1, sizeof *work);
    if (!work)
        return NULL;
    work->task = (task){.run = run, .finish = finish};
    recipe_init(&work->job);
    while (taken < count && set(env, &work->job, settings, taken))
        taken += 2;
    if (taken >= count)
        return task_start(env, &work->task);
    recipe_free(&work->job);
    free(work);
    return NULL;
}

NAPI_MODULE_INIT() {
    napi_value function = NULL;
    napi_create_function(env, "build", NAPI_AUTO_LENGTH, build, NULL, &function);
    napi_set_named_property(env, exports, "build", function);
    return exports;
}
