// Files in memory stand in for those on disk, and a scene lists all that it needs.
#include "sim/figures.h"
#include "sim/scene/state.h"
#include "sim/scene/take/view_track.h"
#undef COUNT_OF // the tests have their own
#include "tests/support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_FILES 20
#define TEXT_FILE(name, text)                                                                      \
    { (name), (text), sizeof(text) - 1 }

#define SMALL "[simulation]\nbackend = cpu\nthreads = 1\n[paper]\nresolution = 32\n"
#define CAN "[can.a]\nrate = 2e4\nstop_s = 0.15\n"
#define TRIANGLE "v 0 0 0.1\nv 0.1 0 0.1\nv 0 0.1 0.1\nf 1 2 3\n"
#define VIEW "t,x,y,z,tx,ty,tz,fov_deg\n0,0,0,1,0,0,0,"
#define GLTF_CORNERS "\0\0\1\0\2\0\2\0\1\0\3\0"

static AsError error;

typedef struct Bundle {
    AsFile files[MOST_FILES];
    int count;
} Bundle;

static AsFile read_file(const char *path, const char *name) {
    const size_t room = 1 << 16;
    char *bytes = malloc(room);
    FILE *stream = fopen(path, "rb");
    assert_true(bytes && stream);
    const AsFile file = {strdup(name), bytes, fread(bytes, 1, room, stream)};
    assert_true(feof(stream) && fclose(stream) == 0);
    return file;
}

static void forget(AsFile file) {
    free((void *)file.name);
    free((void *)file.bytes);
}

static void write_file(AsFile file) {
    FILE *stream = fopen(file.name, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(file.bytes, 1, file.size, stream), file.size);
    assert_int_equal(fclose(stream), 0);
}

static Bundle bundle_of(const AsScene *scene) {
    Bundle bundle = {0};
    for (const char *name; (name = as_scene_file(scene, bundle.count)); bundle.count++) {
        assert_true(bundle.count < MOST_FILES);
        bundle.files[bundle.count] = read_file(name, name);
    }
    return bundle;
}

static void bundle_free(Bundle *bundle) {
    for (int i = 0; i < bundle->count; i++) {
        forget(bundle->files[i]);
    }
}

static AsScene *load(AsSceneSource source) {
    AsScene *scene = as_scene_load(&source, &error);
    assert_ok(scene != NULL, &error);
    return scene;
}

static AsScene *load_files(const AsFile *files, int count, const AsScene *earlier) {
    return load((AsSceneSource){
        .file = files[0].name, .earlier = earlier, .files = files, .file_count = count});
}

static AsScene *load_again(const AsScene *scene, const Bundle *bundle, const AsScene *earlier) {
    AsSceneSource source = *as_scene_source(scene);
    source.files = bundle->files;
    source.file_count = bundle->count;
    source.earlier = earlier;
    return load(source);
}

static uint64_t hash_of(const AsScene *scene) {
    AsRun *run = as_run_create(scene, NULL, &error);
    uint64_t hash = 0;
    assert_ok(run && as_run_to_end(run, NULL, NULL, &error) &&
                  as_sim_hash(as_run_sim(run), &hash, &error),
              &error);
    assert_true(as_sim_totals(as_run_sim(run)).particles.on_paper > 100);
    as_run_destroy(run);
    return hash;
}

// A test works in an empty folder of its own, and must leave it so.
typedef struct Place {
    char *root, folder[32];
    AsFile png, jpeg, gltf, glb, three_mf;
} Place;

static int enter(void **state) {
    static Place place;
    place = (Place){getcwd(NULL, 0),
                    "/tmp/memory_files_XXXXXX",
                    read_file("assets/butterfly.png", "cut.png"),
                    read_file("tests/fuzz/corpus/picture/turned.jpg", "ground.jpg"),
                    read_file("tests/fuzz/corpus/mesh/side.gltf", "side.gltf"),
                    read_file("tests/fuzz/corpus/mesh/nodes.glb", "nodes.glb"),
                    read_file("tests/fuzz/corpus/mesh/nodes.3mf", "nodes.3mf")};
    *state = &place;
    return mkdtemp(place.folder) ? chdir(place.folder) : -1;
}

static int leave(void **state) {
    Place *place = *state;
    const int status = chdir(place->root) | rmdir(place->folder);
    free(place->root);
    forget(place->png);
    forget(place->jpeg);
    forget(place->gltf);
    forget(place->glb);
    forget(place->three_mf);
    return status;
}

// The first file is the config. Gives the scene from memory, after the disk has lost its files.
static AsScene *move_to_memory(const AsFile *files, int count, Bundle *bundle) {
    for (int i = 0; i < count; i++) {
        write_file(files[i]);
    }
    AsScene *on_disk = load((AsSceneSource){.file = files[0].name});
    const uint64_t expected = hash_of(on_disk);
    *bundle = bundle_of(on_disk);
    assert_int_equal(bundle->count, count);
    for (int i = 0; i < count; i++) {
        write_file((AsFile){files[i].name, "spoilt", 6});
    }
    as_scene_destroy(load_again(on_disk, bundle, NULL));
    for (int i = 0; i < count; i++) {
        assert_int_equal(unlink(files[i].name), 0);
    }
    AsScene *in_memory = load_again(on_disk, bundle, NULL);
    as_scene_destroy(on_disk);
    assert_int_equal(hash_of(in_memory), expected);
    return in_memory;
}

TEST(every_kind_of_file_paints_the_same_from_memory) {
    const Place *place = *state;
    const AsFile files[] = {
        TEXT_FILE("scene.ini", SMALL "stencil = cut.png\nground = ground.jpg\n" CAN
                                     "path = path.csv\nsize_table = sizes.csv\n"
                                     "[part.a]\nmesh = a.obj\npath = slide.csv\n"
                                     "[simulation]\nchanges = changes.txt\n"),
        TEXT_FILE("path.csv", "t,x,y,z\n0,0,0,0.25\n1,0.3,0,0.25\n"),
        TEXT_FILE("later.csv", "t,x,y,z\n0,0,0.1,0.25\n1,0,0.3,0.25\n"),
        TEXT_FILE("slide.csv", "t,x,y,z\n0,0,0,0\n1,0.1,0,0\n"),
        TEXT_FILE("sizes.csv", "Size (um),% Volume under\n10,0\n40,50\n90,100\n"),
        TEXT_FILE("changes.txt", "0.05 can.a.path = later.csv\n"),
        TEXT_FILE("a.obj", TRIANGLE),
        place->png,
        place->jpeg};
    Bundle bundle;
    as_scene_destroy(move_to_memory(files, COUNT_OF(files), &bundle));
    bundle_free(&bundle);
}

TEST(cad_files_and_their_side_files_paint_the_same_from_memory) {
    const Place *place = *state;
    const AsFile files[] = {
        TEXT_FILE("scene.ini", SMALL CAN "[part.a]\nmesh = side.gltf\nunits = cm\ncell_mm = 5\n"
                                         "[part.b]\nmesh = nodes.glb\nunits = cm\ncell_mm = 5\n"
                                         "[part.c]\nmesh = nodes.3mf\nunits = cm\ncell_mm = 5\n"),
        TEXT_FILE("a b.bin", GLTF_CORNERS), place->gltf, place->glb, place->three_mf};
    Bundle bundle;
    as_scene_destroy(move_to_memory(files, COUNT_OF(files), &bundle));
    bundle_free(&bundle);
}

TEST(a_take_in_memory_has_its_sittings_and_views_and_no_others) {
    const AsFile files[] = {
        TEXT_FILE("config.ini", "[take]\n" SMALL CAN),
        TEXT_FILE("sitting-2.ini",
                  "[take]\nsitting = 2\nstart_frame = 20\n" SMALL "[can.b]\nrate = 2e4\n"
                  "path = path.csv\n"),
        TEXT_FILE("path.csv", "t,x,y,z\n0.4,0,0,0.25\n0.5,0.1,0,0.25\n"),
        TEXT_FILE("view.csv", VIEW "33\n"), TEXT_FILE("view-2.csv", VIEW "44\n")};
    Bundle bundle;
    AsScene *scene = move_to_memory(files, COUNT_OF(files), &bundle);
    ViewTrack track = {0};
    assert_ok(view_track_read(&track, scene->config, &error), &error);
    assert_int_equal(track.count, 1);
    assert_close(track.rows[0].camera.fov_deg, 33, 0);
    free(track.rows);

    write_file((AsFile)TEXT_FILE("sitting-3.ini", "of another take"));
    AsScene *again = load_again(scene, &bundle, NULL);
    assert_int_equal(hash_of(again), hash_of(scene));
    assert_int_equal(unlink("sitting-3.ini"), 0);
    as_scene_destroy(again);
    as_scene_destroy(scene);
    bundle_free(&bundle);
}

static const float *vertices_of(const AsScene *scene, int part) {
    return as_scene_def(scene)->parts[part].vertices;
}

static const void *stencil_of(const AsScene *scene) {
    return as_scene_def(scene)->paper.stencil.blocked;
}

TEST(the_same_bytes_are_shared_and_others_are_not) {
    const Place *place = *state;
    char mesh[] = TRIANGLE, corners[] = GLTF_CORNERS;
    AsFile files[] = {TEXT_FILE("scene.ini", SMALL "stencil = cut.png\n[part.a]\nmesh = a.obj\n"
                                                   "[part.b]\nmesh = side.gltf\n"),
                      TEXT_FILE("a.obj", mesh), TEXT_FILE("a b.bin", corners), place->gltf,
                      place->png};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_file(files[i]);
    }
    AsScene *on_disk = load((AsSceneSource){.file = "scene.ini"});
    AsScene *same = load_files(files, COUNT_OF(files), on_disk);
    assert_ptr_equal(vertices_of(same, 0), vertices_of(on_disk, 0));
    assert_ptr_equal(vertices_of(same, 1), vertices_of(on_disk, 1));
    assert_ptr_equal(stencil_of(same), stencil_of(on_disk));

    *strchr(mesh, '1') = '2';
    corners[0] = 3;
    files[4] = (AsFile){"cut.png", place->jpeg.bytes, place->jpeg.size};
    AsScene *other = load_files(files, COUNT_OF(files), same);
    assert_close(vertices_of(other, 0)[2], 0.2, 1e-6);
    assert_ptr_not_equal(vertices_of(other, 1), vertices_of(same, 1));
    assert_ptr_not_equal(stencil_of(other), stencil_of(same));

    AsScene *kept = load_files(files, COUNT_OF(files), other);
    assert_ptr_equal(vertices_of(kept, 0), vertices_of(other, 0));
    AsScene *back = load((AsSceneSource){.file = "scene.ini", .earlier = other});
    assert_close(vertices_of(back, 0)[2], 0.1, 1e-6);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_int_equal(unlink(files[i].name), 0);
    }
    AsScene *scenes[] = {on_disk, same, other, kept, back};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        as_scene_destroy(scenes[i]);
    }
}

TEST(a_built_in_mesh_is_shared) {
    AsScene *first = load((AsSceneSource){.file = "vase"});
    AsScene *second = load((AsSceneSource){.file = "vase", .earlier = first});
    assert_ptr_equal(vertices_of(second, 0), vertices_of(first, 0));
    as_scene_destroy(first);
    as_scene_destroy(second);
}

static void assert_says(const char *words) {
    assert_int_equal(error.status, AS_BAD_INPUT);
    assert_string_equal(strstr(error.message, words) ? words : error.message, words);
}

TEST(an_error_names_the_file_in_memory_and_its_line) {
    const AsFile files[] = {TEXT_FILE("in/scene.ini", SMALL "[part.a]\nmesh = a.obj\n"),
                            TEXT_FILE("in/a.obj", "v 0 0 0\nv 1 one 0\n")};
    AsSceneSource source = {.file = "in/scene.ini", .files = files, .file_count = 2};
    assert_null(as_scene_load(&source, &error));
    assert_says("in/a.obj:2");
    source.file_count = 1;
    assert_null(as_scene_load(&source, &error));
    assert_says("cannot open in/a.obj");
}

TEST(an_output_does_not_replace_the_original_of_a_file_in_memory) {
    const AsFile files[] = {TEXT_FILE("scene.ini", SMALL CAN "path = path.csv\n"),
                            TEXT_FILE("path.csv", "t,x,y,z\n0,0,0,0.25\n1,0.3,0,0.25\n")};
    write_file(files[1]);
    AsScene *scene = load_files(files, COUNT_OF(files), NULL);
    AsRun *run = as_run_create(scene, NULL, &error);
    assert_ok(run != NULL, &error);
    assert_false(as_run_write(run, "thickness", "./path.csv", &error));
    assert_says("would overwrite the input path.csv");
    as_run_destroy(run);
    as_scene_destroy(scene);
    assert_int_equal(unlink("path.csv"), 0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_kind_of_file_paints_the_same_from_memory),
        IN_FOLDER(cad_files_and_their_side_files_paint_the_same_from_memory),
        IN_FOLDER(a_take_in_memory_has_its_sittings_and_views_and_no_others),
        IN_FOLDER(the_same_bytes_are_shared_and_others_are_not),
        IN_FOLDER(a_built_in_mesh_is_shared),
        IN_FOLDER(an_error_names_the_file_in_memory_and_its_line),
        IN_FOLDER(an_output_does_not_replace_the_original_of_a_file_in_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
