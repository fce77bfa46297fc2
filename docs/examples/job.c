// Runs a config with overrides, writes its film and its report, and prints two of its figures.
#include <aerosol_sim/figures.h>
#include <stdio.h>

int main(int argc, char **argv) { // job CONFIG [SECTION.KEY=VALUE]...
    const AsSceneSource source = {.file = argv[1],
                                  .overrides = (const char **)argv + 2,
                                  .override_count = argc > 2 ? argc - 2 : 0};
    AsError error;
    AsScene *scene = as_scene_load(&source, &error);
    AsRun *run = as_run_create(scene, NULL, &error);

    double mean_um = 0, efficiency = 0;
    const bool ok = run && as_run_to_end(run, NULL, NULL, &error) &&
                    as_run_figure(run, "gauge.mean_um", &mean_um, &error) &&
                    as_run_figure(run, "job.transfer_efficiency", &efficiency, &error) &&
                    as_run_write(run, "thickness", "film.npy", &error) &&
                    as_run_write(run, "report", "report.html", &error);
    if (ok) {
        printf("%.1f um of film from %.1f %% of the paint\n", mean_um, 100 * efficiency);
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    as_run_destroy(run);
    as_scene_destroy(scene);
    return ok ? 0 : 1;
}
