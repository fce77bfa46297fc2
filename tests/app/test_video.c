#include "render/encode/video.h"
#include "tests/support/check.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WIDTH = 65,
    HEIGHT = 49,
    ORANGE = 0xe07820,
    TEAL = 0x1090a0
};

static const char *const names[] = {"film.mp4", "film.webm", "film.gif"};
static char folder[64];
static char *usual_path;
static AsError error;

// Returns how many files there were.
static int empty_folder(void) {
    DIR *files = opendir(".");
    int count = 0;
    for (const struct dirent *file; files && (file = readdir(files));) {
        count += unlink(file->d_name) == 0;
    }
    return files && closedir(files) == 0 ? count : -1;
}

static int enter_folder(__attribute__((unused)) void **state) {
    (void)snprintf(folder, sizeof folder, "/tmp/aerosol:video%%d-XXXXXX");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int leave_folder(__attribute__((unused)) void **state) {
    setenv("PATH", usual_path, 1);
    empty_folder();
    return rmdir(folder);
}

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0 && fclose(file) == 0);
    assert_int_equal(chmod(name, 0700), 0);
}

// What a command prints about the file "$FILM".
static const char *output_of(const char *command, const char *name) {
    static char output[WIDTH * HEIGHT * 4];
    setenv("FILM", name, 1);
    FILE *pipe = popen(command, "r"); // NOLINT(cert-env33-c)
    assert_non_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    assert_int_equal(pclose(pipe), 0);
    return output;
}

static const char *probe(const char *name) {
    return output_of("ffprobe -v error -count_frames -of csv=p=0 -show_entries "
                     "stream=codec_name,width,height,r_frame_rate,nb_read_frames \"file:$FILM\"",
                     name);
}

// Of the last frame.
static void assert_color(const char *name, int column, int row, int expected) {
    char command[200];
    (void)snprintf(command, sizeof command,
                   "ffmpeg -v error -i \"file:$FILM\" -vf reverse,format=rgb24,crop=1:1:%d:%d "
                   "-frames:v 1 -f rawvideo -",
                   column, row);
    const uint8_t *color = (const uint8_t *)output_of(command, name);
    for (int i = 0; i < 3; i++) {
        assert_close(color[i], expected >> (16 - 8 * i) & 255, 6);
    }
}

// Pictures that are orange above and teal below.
static bool add_pictures(Video *video, int width, int height, int count) {
    static uint32_t pixels[4 * WIDTH * HEIGHT];
    for (int i = 0; i < width * height; i++) {
        pixels[i] = 0xff000000U | (i / width < height / 2 ? ORANGE : TEAL);
    }
    bool added = true;
    for (int i = 0; i < count && added; i++) {
        added = video_add(video, (AsPicture){pixels, width, height}, &error);
    }
    return added;
}

static bool film(const char *name, int count) {
    Video *video = video_open(name, &error);
    if (video && add_pictures(video, WIDTH, HEIGHT, count)) {
        return video_finish(video, &error);
    }
    video_discard(video);
    return false;
}

static void assert_failure(AsStatus status, const char *words) {
    assert_int_equal(error.status, status);
    if (!strstr(error.message, words)) {
        fail_msg("\"%s\" lacks \"%s\"", error.message, words);
    }
}

TEST(each_format_has_the_pictures_whatever_its_name_and_size) {
    const char *const cases[][2] = {{"-y.MP4", "h264,66,50,60/1,12\n"},
                                    {"concat:a b;$(c).WebM", "vp9,66,50,60/1,12\n"},
                                    {"100%d.Gif", "gif,65,49,20/1,4\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(film(cases[i][0], 12), &error);
        assert_string_equal(probe(cases[i][0]), cases[i][1]);
        assert_color(cases[i][0], 30, 8, ORANGE);
        assert_color(cases[i][0], 30, 40, TEAL);
        assert_int_equal(empty_folder(), 1);
    }
}

TEST(players_are_told_what_the_colours_mean) {
    for (int i = 0; i < 2; i++) {
        assert_ok(film(names[i], 3), &error);
        assert_string_equal(
            output_of("ffprobe -v error -of csv=p=0 -show_entries stream=color_range,"
                      "color_space,color_transfer,color_primaries \"file:$FILM\"",
                      names[i]),
            "tv,bt709,iec61966-2-1,bt709\n");
    }
}

TEST(a_picture_of_another_size_is_fitted_into_the_first) {
    Video *video = video_open("film.gif", &error);
    assert_ok(video != NULL, &error);
    assert_ok(add_pictures(video, WIDTH, HEIGHT, 3) && add_pictures(video, 1, 1, 3) &&
                  add_pictures(video, 60, 2 * HEIGHT, 3) && video_finish(video, &error),
              &error);
    assert_color("film.gif", 20, 2, ORANGE);
    assert_color("film.gif", 44, 46, TEAL);
    assert_color("film.gif", 14, 2, 0);
    assert_color("film.gif", 50, 46, 0);
}

TEST(bad_names_and_a_missing_ffmpeg_are_refused_at_once) {
    assert_null(video_open("film.avi", &error));
    assert_failure(AS_BAD_INPUT, ".mp4, .webm or .gif");
    assert_null(video_open("nowhere/film.mp4", &error));
    assert_failure(AS_BAD_INPUT, "nowhere/film.mp4");
    setenv("PATH", ".", 1);
    assert_null(video_open("film.mp4", &error));
    assert_failure(AS_BAD_INPUT, "ffmpeg is not on the PATH");
    assert_int_equal(empty_folder(), 0);
}

TEST(a_failure_is_explained_and_spares_the_old_file) {
    const char *const cases[][2] = {{"echo no encoder >&2; exit 3", "status 3: no encoder"},
                                    {"kill -9 $$", "signal 9"},
                                    {"exit 0", "stopped reading"}};
    write_file("film.mp4", "old");
    assert_false(film("film.mp4", 0));
    assert_failure(AS_FAILED, "no picture");

    setenv("PATH", ".", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char script[200];
        (void)snprintf(script, sizeof script, "#!/bin/sh\ncase $* in *-version) exit;; esac\n%s\n",
                       cases[i][0]);
        write_file("ffmpeg", script);
        assert_false(film("film.mp4", 1000));
        assert_failure(AS_FAILED, cases[i][1]);
    }
    setenv("PATH", usual_path, 1);
    assert_string_equal(output_of("cat \"$FILM\"", "film.mp4"), "old");
    assert_int_equal(empty_folder(), 2);
}

static void assert_in_child(bool (*succeeds)(const char *name), const char *name) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(!succeeds(name));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool fails_without_space(const char *name) {
    (void)signal(SIGXFSZ, SIG_IGN);
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){400, 400}) == 0 && !film(name, 12) &&
           strstr(error.message, "File too large");
}

TEST(running_out_of_space_leaves_no_file) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_in_child(fails_without_space, names[i]);
        assert_int_equal(empty_folder(), 0);
    }
}

static void carry_on(__attribute__((unused)) int number) {
}

// A terminal sends Ctrl-C to a whole process group; this one is the child's own.
static bool films_through_ctrl_c(const char *name) {
    if (setpgid(0, 0) != 0 || signal(SIGINT, carry_on) == SIG_ERR) {
        return false;
    }
    Video *video = video_open(name, &error);
    return video && add_pictures(video, WIDTH, HEIGHT, 60) && kill(0, SIGINT) == 0 &&
           add_pictures(video, WIDTH, HEIGHT, 60) && video_finish(video, &error);
}

TEST(ctrl_c_does_not_reach_ffmpeg) {
    assert_in_child(films_through_ctrl_c, "film.mp4");
    assert_string_equal(probe("film.mp4"), "h264,66,50,60/1,120\n");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const char *path = getenv("PATH");
    usual_path = strdup(path ? path : "");
    const struct CMUnitTest tests[] = {
        IN_FOLDER(each_format_has_the_pictures_whatever_its_name_and_size),
        IN_FOLDER(players_are_told_what_the_colours_mean),
        IN_FOLDER(a_picture_of_another_size_is_fitted_into_the_first),
        IN_FOLDER(bad_names_and_a_missing_ffmpeg_are_refused_at_once),
        IN_FOLDER(a_failure_is_explained_and_spares_the_old_file),
        IN_FOLDER(running_out_of_space_leaves_no_file),
        IN_FOLDER(ctrl_c_does_not_reach_ffmpeg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
