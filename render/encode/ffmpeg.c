#include "render/encode/ffmpeg.h"

#include "sim/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXTRA_FILENO 3

extern char **environ; // NOLINT(readability-redundant-declaration)

FfmpegCall ffmpeg_call(void) {
    FfmpegCall call = {.input = -1, .output = -1, .extra = -1};
    // Without -xerror, ffmpeg reports success after some failed writes.
    FFMPEG_ADD(&call, "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", "-y");
    return call;
}

void ffmpeg_add(FfmpegCall *call, const char *const *arguments) {
    for (; *arguments && call->count < FFMPEG_MAX_ARGUMENTS - 1; arguments++) {
        call->arguments[call->count++] = *arguments;
    }
}

static void redirect(posix_spawn_file_actions_t *actions, int from, int to) {
    if (from >= 0) {
        posix_spawn_file_actions_adddup2(actions, from, to);
    } else {
        posix_spawn_file_actions_addopen(actions, to, "/dev/null", O_RDWR, 0);
    }
}

// Returns an error number.
static int spawn(Ffmpeg *ffmpeg, const FfmpegCall *call) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, call->input, STDIN_FILENO);
    redirect(&actions, call->output, STDOUT_FILENO);
    redirect(&actions, fileno(ffmpeg->log), STDERR_FILENO);
    redirect(&actions, call->extra, EXTRA_FILENO);

    // In a process group of its own it does not get the terminal's Ctrl-C, and finishes the film.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    char *arguments[FFMPEG_MAX_ARGUMENTS];
    memcpy(arguments, call->arguments, sizeof arguments);
    const int failure =
        posix_spawnp(&ffmpeg->pid, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void forget(Ffmpeg *ffmpeg) {
    (void)fclose(ffmpeg->log);
    ffmpeg->log = NULL;
    ffmpeg->pid = 0;
}

bool ffmpeg_start(Ffmpeg *ffmpeg, const FfmpegCall *call, AsError *error) {
    ffmpeg->log = tmpfile();
    if (!ffmpeg->log) {
        return as_fail(error, AS_FAILED, "cannot write %.400s: no temporary file: %s", ffmpeg->film,
                       strerror(errno));
    }
    const int failure = spawn(ffmpeg, call);
    if (failure == 0) {
        return true;
    }
    forget(ffmpeg);
    if (failure == ENOENT) {
        return as_fail(error, AS_BAD_INPUT,
                       "cannot write %.400s: ffmpeg is not on the PATH; install it, for example "
                       "with `sudo apt install ffmpeg`",
                       ffmpeg->film);
    }
    return as_fail(error, AS_FAILED, "cannot write %.400s: ffmpeg does not start: %s", ffmpeg->film,
                   strerror(failure));
}

static bool reap(pid_t pid, int *status) {
    while (waitpid(pid, status, 0) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

// The first line names the cause, and later ones what followed from it.
static bool report(const Ffmpeg *ffmpeg, int status, AsError *error) {
    char line[400] = "";
    if (fseek(ffmpeg->log, 0, SEEK_SET) == 0 && fgets(line, sizeof line, ffmpeg->log)) {
        line[strcspn(line, "\r\n")] = '\0';
    }
    const bool exited = WIFEXITED(status);
    return as_fail(error, AS_FAILED, "cannot write %.400s: ffmpeg %s %d%s%s", ffmpeg->film,
                   exited ? "failed with status" : "was ended by signal",
                   exited ? WEXITSTATUS(status) : WTERMSIG(status), *line ? ": " : "", line);
}

bool ffmpeg_wait(Ffmpeg *ffmpeg, AsError *error) {
    int status = 0;
    const bool succeeded = reap(ffmpeg->pid, &status)
                               ? status == 0 || report(ffmpeg, status, error)
                               : as_fail(error, AS_FAILED, "cannot write %.400s: lost ffmpeg: %s",
                                         ffmpeg->film, strerror(errno));
    forget(ffmpeg);
    return succeeded;
}

void ffmpeg_kill(Ffmpeg *ffmpeg) {
    if (ffmpeg->pid != 0) {
        kill(ffmpeg->pid, SIGKILL);
        reap(ffmpeg->pid, NULL);
        forget(ffmpeg);
    }
}
