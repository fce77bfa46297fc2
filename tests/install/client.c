// A user's program on the installed scene library, in the locale of its environment.
//   client CONFIG FRAMES SEED [KIND=FILE | SECTION.KEY=VALUE]...
// It first runs a while with the scene's own seed, then resets to SEED and writes its outputs.
#include <aerosol_sim/figures.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc < 4 || argc > 32 || !setlocale(LC_ALL, "")) {
        return 3;
    }
    const char *overrides[32];
    AsOutput outputs[32];
    AsSceneSource source = {.file = argv[1], .overrides = overrides};
    AsRunDef def = as_run_def_default();
    def.frame_limit = strtoull(argv[2], NULL, 10);
    def.outputs = outputs;
    for (int i = 4; i < argc; i++) {
        char *end = argv[i] + strcspn(argv[i], ".=");
        if (*end == '.') {
            overrides[source.override_count++] = argv[i];
        } else {
            *end = '\0';
            outputs[def.output_count++] = (AsOutput){argv[i], end + 1};
        }
    }
    AsError error;
    AsScene *scene = as_scene_load(&source, &error);
    AsRun *run = scene ? as_run_create(scene, &def, &error) : NULL;
    const bool ok = run && as_run_to_end(run, NULL, NULL, &error) &&
                    as_run_reset(run, strtoull(argv[3], NULL, 10), &error) &&
                    as_run_to_end(run, NULL, NULL, &error) && as_run_write_outputs(run, &error);
    printf("%.1f %s", 0.5, ok ? "" : error.message); // the caller's locale is as it was
    as_run_destroy(run);
    as_scene_destroy(scene);
    return ok ? 0 : 2;
}
