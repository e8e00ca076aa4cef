/* `editors`: processes that edit without a pause, and how long each edit takes them. */
#include "../common/histogram.h"
#include "../common/run.h"
#include "../common/workload.h"

#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void edit_until(const site *place, uint32_t seed, double end, histogram *times) {
    twister random;
    twister_seed(&random, seed);
    pathshm *cache = attach(run_cache_name(), PATHSHM_WRITE);
    while (now_s() < end) {
        pathshm_edit edit = {PATHSHM_COVER, 0, site_random_cell(place, &random), 0, 0};
        for (; edit.action <= PATHSHM_UNCOVER; edit.action++) {
            double start = now_s();
            must(cache, pathshm_apply(cache, &edit, 1, NULL));
            histogram_add(times, us_since(start));
        }
    }
    _exit(0);
}

void editors_command(const settings *chosen, json_t *report) {
    workload work = workload_open(chosen, report);
    histogram *times = allocate_shared(chosen->editors, sizeof *times);
    double end = now_s() + chosen->seconds;
    for (uint32_t i = 0; i < chosen->editors; i++)
        if (run_fork() == 0)
            edit_until(work.place, chosen->seed + i, end, &times[i]);
    for (uint32_t i = 0; i < chosen->editors; i++) {
        int status;
        if (wait(&status) < 0 || status != 0)
            fail("an editor failed");
    }
    for (uint32_t i = 0; i < chosen->editors; i++) {
        json_t *row = report_row(report, "editors");
        report_figure(row, "edits_per_s", (double)times[i].total / chosen->seconds);
        report_figure(row, "p50_us", histogram_quantile(&times[i], 0.5));
        report_figure(row, "p99_us", histogram_quantile(&times[i], 0.99));
        report_figure(row, "worst_us",
                      histogram_quantile(&times[i], 1 - 0.5 / (double)times[i].total));
    }
    site_repair(work.place);
    time_rows(&work, &work.place->paths, 0, NULL);
    workload_close(&work);
}
