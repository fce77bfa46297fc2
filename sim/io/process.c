#include "sim/io/process.h"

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

ProcessCall process_call(const char *program) {
    return (ProcessCall){{program}, 1, .input = -1, .output = -1, .extra = -1};
}

void process_add(ProcessCall *call, const char *const *arguments) {
    for (; *arguments && call->count < PROCESS_MAX_ARGUMENTS - 1; arguments++) {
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
static int spawn(Process *process, const ProcessCall *call) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, call->input, STDIN_FILENO);
    redirect(&actions, call->output, STDOUT_FILENO);
    redirect(&actions, fileno(process->log), STDERR_FILENO);
    redirect(&actions, call->extra, EXTRA_FILENO);

    // In a process group of its own it does not get the terminal's Ctrl-C, and can finish its work.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    char *arguments[PROCESS_MAX_ARGUMENTS];
    memcpy(arguments, call->arguments, sizeof arguments);
    const int failure =
        posix_spawnp(&process->pid, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void forget(Process *process) {
    (void)fclose(process->log);
    process->log = NULL;
    process->pid = 0;
}

bool process_start(Process *process, const ProcessCall *call, AsError *error) {
    const char *name = call->arguments[0];
    *process = (Process){.log = tmpfile(), .name = name};
    if (!process->log) {
        return as_fail(error, AS_FAILED, "no temporary file: %s", strerror(errno));
    }
    const int failure = spawn(process, call);
    if (failure == 0) {
        return true;
    }
    forget(process);
    if (failure == ENOENT) {
        return as_fail(error, AS_BAD_INPUT,
                       "%s is not on the PATH; install it, for example with `sudo apt install %s`",
                       name, name);
    }
    return as_fail(error, AS_FAILED, "%s does not start: %s", name, strerror(failure));
}

bool process_has_ended(const Process *process) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)process->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           end.si_pid != 0;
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
static bool report(const Process *process, int status, AsError *error) {
    char line[400] = "";
    if (fseek(process->log, 0, SEEK_SET) == 0 && fgets(line, sizeof line, process->log)) {
        line[strcspn(line, "\r\n")] = '\0';
    }
    const bool exited = WIFEXITED(status);
    return as_fail(error, AS_FAILED, "%s %s %d%s%s", process->name,
                   exited ? "failed with status" : "was ended by signal",
                   exited ? WEXITSTATUS(status) : WTERMSIG(status), *line ? ": " : "", line);
}

bool process_wait(Process *process, AsError *error) {
    int status = 0;
    const bool succeeded =
        reap(process->pid, &status)
            ? status == 0 || report(process, status, error)
            : as_fail(error, AS_FAILED, "lost %s: %s", process->name, strerror(errno));
    forget(process);
    return succeeded;
}

void process_kill(Process *process) {
    if (process->pid != 0) {
        kill(process->pid, SIGKILL);
        reap(process->pid, NULL);
        forget(process);
    }
}
