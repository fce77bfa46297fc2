// Output files where the file system is awkward. The linker sends open and rename through here.
#define _GNU_SOURCE // NOLINT: for O_TMPFILE

#include "sim/io/output_file.h"
#include "tests/support/check.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_nameless_files, can_rename;
static char folder[32];
static AsError error;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __real_open(const char *name, int flags, mode_t mode);
int __wrap_open(const char *name, int flags, mode_t mode);
int __real_rename(const char *from, const char *to);
int __wrap_rename(const char *from, const char *to);

int __wrap_open(const char *name, int flags, mode_t mode) {
    errno = EOPNOTSUPP;
    return has_nameless_files || (flags & O_TMPFILE) != O_TMPFILE ? __real_open(name, flags, mode)
                                                                  : -1;
}

int __wrap_rename(const char *from, const char *to) {
    errno = EBUSY;
    return can_rename ? __real_rename(from, to) : -1;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static size_t count_files(void) {
    glob_t found;
    assert_int_equal(glob("*", GLOB_PERIOD, NULL, &found), 0);
    const size_t count = found.gl_pathc - 2; // . and ..
    globfree(&found);
    return count;
}

static void assert_file(const char *text, mode_t mode) {
    char found[16] = "";
    FILE *file = fopen("out", "r");
    assert_true(file && fgets(found, sizeof found, file) && fclose(file) == 0);
    assert_string_equal(found, text);
    struct stat status;
    assert_int_equal(stat("out", &status), 0);
    assert_int_equal(status.st_mode & 0777, mode);
    assert_int_equal(count_files(), 1);
}

static void start_writing(OutputFile *file, const char *text) {
    assert_ok(output_file_open(file, "out", &error), &error);
    assert_true(fputs(text, file->stream) >= 0 && fflush(file->stream) == 0);
}

static void write_and_replace(void) {
    OutputFile file;
    start_writing(&file, "the first");
    assert_int_equal(count_files(), 0);
    assert_ok(output_file_commit(&file, &error), &error);
    assert_file("the first", 0644);

    assert_int_equal(chmod("out", 0640), 0);
    start_writing(&file, "second");
    assert_file("the first", 0640);
    assert_ok(output_file_commit(&file, &error), &error);
    assert_file("second", 0640);
    assert_int_equal(unlink("out"), 0);
}

TEST(a_file_system_without_nameless_files_shows_nothing_until_the_end) {
    has_nameless_files = false;
    can_rename = true;
    write_and_replace();
    assert_false(output_file_check("nowhere/out", &error));
}

TEST(a_file_that_cannot_be_replaced_is_written_in_place) {
    OutputFile file;
    has_nameless_files = can_rename = true;
    start_writing(&file, "the first");
    assert_ok(output_file_commit(&file, &error), &error);
    can_rename = false;
    start_writing(&file, "second");
    assert_ok(output_file_commit(&file, &error), &error);
    assert_file("second", 0644);
    assert_int_equal(unlink("out"), 0);
}

static int enter_folder(__attribute__((unused)) void **state) {
    umask(022);
    (void)snprintf(folder, sizeof folder, "/tmp/aerosol-draft-XXXXXX");
    return mkdtemp(folder) && setenv("TMPDIR", folder, 1) == 0 ? chdir(folder) : -1;
}

static int leave_folder(__attribute__((unused)) void **state) {
    return rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_system_without_nameless_files_shows_nothing_until_the_end),
        cmocka_unit_test(a_file_that_cannot_be_replaced_is_written_in_place),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
