#include "tests/app/path_files.h"

#include "sim/paths/orientation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static AsScene *scene;
static AsError error;

int path_forget(void **state) {
    (void)state;
    as_scene_destroy(scene);
    scene = NULL;
    return 0;
}

static void load(const char *text, const char *keys) {
    char file[] = "/tmp/path-XXXXXX", config[1000] = "";
    FILE *stream = fdopen(mkstemp(file), "w");
    assert_true(stream && fputs(text, stream) >= 0 && fclose(stream) == 0);
    (void)snprintf(config, sizeof config, "[can.a]\npath = %s\n%s\n", file, keys);
    path_forget(NULL);
    scene = as_scene_load(&(AsSceneSource){.bytes = config, .size = strlen(config)}, &error);
    unlink(file);
}

const AsCanDef *path_load(const char *text, const char *keys) {
    load(text, keys);
    if (!scene) {
        fail_msg("%s\nof:\n%s", error.message, text);
    }
    return as_scene_def(scene)->cans;
}

void path_assert_refused(const char *text, const char *keys, const char *words) {
    load(text, keys);
    if (scene || error.status != AS_BAD_INPUT || !strstr(error.message, words)) {
        fail_msg("expected \"%s\", got \"%s\" of:\n%s", words, scene ? "" : error.message, text);
    }
}

const char *path_warnings(void) {
    static char all[2000];
    *all = '\0';
    for (int i = 0; as_scene_warning(scene, i); i++) {
        (void)snprintf(all + strlen(all), sizeof all - strlen(all), "%s\n",
                       as_scene_warning(scene, i));
    }
    return all;
}

AsVector path_fan(size_t row) {
    const AsSimDef *def = as_scene_def(scene);
    AsVector fans[16];
    assert_in_range(def->cans->path_rows, row + 1, 16);
    fans_of_path(def->cans, &def->paper, fans);
    return fans[row];
}

void assert_near(AsVector actual, AsVector expected, double tolerance) {
    if (!(as_vector_length(as_vector_sub(actual, expected)) <= tolerance)) {
        fail_msg("got %g %g %g, expected %g %g %g", actual.x, actual.y, actual.z, expected.x,
                 expected.y, expected.z);
    }
}
