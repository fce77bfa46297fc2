#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for pipe2
#include "sim/formats/mesh/cad/apart.h"

#include "sim/base/error.h"
#include "sim/io/file_place.h"
#include "sim/io/task_progress.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOWING_INTERVAL_MS 100

// If all went well, the vertices and the triangles follow it.
typedef struct Answer {
    bool ok;
    AsError error;
    char doubt[sizeof((Reading){0}).doubt];
    size_t vertex_count, triangle_count;
} Answer;

// It ends with its parent, and not by the terminal's signals. A crash leaves no trace.
static void confine(pid_t parent) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    setpgid(0, 0);
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CONVERSION_S, MOST_CONVERSION_S});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
}

static _Noreturn void send_answer(Reading *reading, Converter *convert, const void *input,
                                  FILE *pipe) {
    Answer answer = {0};
    const Mesh *mesh = reading->mesh;
    reading->progress = (AsTaskProgress){0};
    reading->error = &answer.error;
    answer.ok = convert(reading, input);
    memcpy(answer.doubt, reading->doubt, sizeof answer.doubt);
    answer.vertex_count = mesh->vertex_count;
    answer.triangle_count = mesh->triangle_count;
    (void)fwrite(&answer, sizeof answer, 1, pipe);
    if (answer.ok && mesh->triangle_count > 0) {
        (void)fwrite(mesh->vertices, sizeof *mesh->vertices, mesh->vertex_count, pipe);
        (void)fwrite(mesh->triangles, sizeof *mesh->triangles, mesh->triangle_count, pipe);
    }
    (void)fflush(pipe);
    _exit(EXIT_SUCCESS);
}

// False if the answer is cut short.
static bool receive_answer(Reading *reading, FILE *pipe, Answer *answer) {
    while (poll(&(struct pollfd){fileno(pipe), POLLIN, 0}, 1, SHOWING_INTERVAL_MS) <= 0) {
        task_report(reading->progress, READING_TASK, NAN);
    }
    if (fread(answer, sizeof *answer, 1, pipe) != 1) {
        return false;
    }
    if (!answer->ok || answer->triangle_count == 0) {
        return true;
    }
    Mesh *mesh = reading->mesh;
    mesh->vertices = calloc(answer->vertex_count, sizeof *mesh->vertices);
    mesh->triangles = calloc(answer->triangle_count, sizeof *mesh->triangles);
    if (!mesh->vertices || !mesh->triangles) {
        return false;
    }
    mesh->vertex_count = fread(mesh->vertices, sizeof *mesh->vertices, answer->vertex_count, pipe);
    mesh->triangle_count =
        fread(mesh->triangles, sizeof *mesh->triangles, answer->triangle_count, pipe);
    return mesh->triangle_count == answer->triangle_count;
}

bool convert_apart(Reading *reading, const char *name, Converter *convert, const void *input) {
    int ends[2] = {-1, -1};
    const pid_t parent = getpid();
    const pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    const int fault = errno;
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) {
        confine(parent);
        send_answer(reading, convert, input, file_stream_of(ends[1], "wb"));
    }
    if (child < 0) {
        close(ends[0]);
        return as_fail(reading->error, AS_FAILED, "%s does not start: %s", name, strerror(fault));
    }
    Answer answer = {0};
    FILE *pipe = file_stream_of(ends[0], "rb");
    const bool is_whole = pipe && receive_answer(reading, pipe, &answer);
    if (pipe) {
        (void)fclose(pipe);
    }
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    if (!is_whole) {
        return as_fail(
            reading->error, AS_BAD_INPUT,
            "%s broke down on the file: it is damaged, or needs too much memory or over %d s", name,
            MOST_CONVERSION_S);
    }
    if (!answer.ok) {
        *reading->error = answer.error;
    }
    memcpy(reading->doubt, answer.doubt, sizeof answer.doubt);
    reading->mesh->is_converted = true;
    return answer.ok;
}
