#include "tests/fuzz/fuzz.h"

#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/scene/config_writer.h"

#include <stdlib.h>
#include <string.h>

// The linker puts this in place of input_open, so that no input can reach a real file.
FILE *open_fixed_path(const AsSceneSource *source, const char *name,
                      AsError *error) __asm__("__wrap_input_open");
FILE *open_fixed_path(const AsSceneSource *source, const char *name, AsError *error) {
    (void)source;
    static const char mesh[] = "v 0 0 0\nv 90 0 0\nv 0 90 0\nf 1 2 3\n";
    if (strstr(name, ".obj")) {
        return input_open_bytes(mesh, sizeof mesh - 1, error);
    }
    static const char path[] = "t,x,y,z\n0,0,0,0.25\n1,0.1,0,0.25\n";
    return input_open_bytes(path, sizeof path - 1, error);
}

void fuzz_require(bool holds, const char *otherwise) {
    if (!holds) {
        (void)fprintf(stderr, "failed: %s\n", otherwise);
        abort();
    }
}

void fuzz_check_refusal(const AsError *error) {
    fuzz_require(error->message[0] != '\0', "a refusal has no message");
    fuzz_require(error->status == AS_BAD_INPUT, error->message);
}

static void check_printed_config(const AsScene *scene) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fuzz_require(stream != NULL, "out of memory");
    config_write(scene, NAMES_ABSOLUTE, stream);
    fuzz_require(fclose(stream) == 0, "out of memory");
    if (!text_is_utf8(text) || strstr(text, UNREADABLE)) { // a file name that only --set can give
        free(text);
        return;
    }

    AsError error = {0};
    AsScene *again =
        as_scene_load(&(AsSceneSource){.file = "printed.ini", .bytes = text, .size = size}, &error);
    fuzz_require(again && again->def.can_count == scene->def.can_count, error.message);
    as_scene_destroy(again);
    free(text);
}

void fuzz_check_scene(const AsSceneSource *source) {
    AsError error = {0};
    AsScene *scene = as_scene_load(source, &error);
    if (!scene) {
        fuzz_check_refusal(&error);
        return;
    }
    fuzz_require(as_sim_def_check(&scene->def, &error), error.message);
    check_printed_config(scene);
    as_scene_destroy(scene);
}
