#include "sim/base/host.h"

#include "sim/sim.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// Amounts are doubles here, and NaN is one that is unknown or unlimited, which fmin passes over.

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < (int)sizeof path ? fopen(path, "re") : NULL;
}

// The number that follows `label` at the start of a line, after `skipped` other numbers.
static double read_number(const char *folder, const char *name, const char *label, int skipped) {
    FILE *file = open_in(folder, name);
    if (!file) {
        return NAN;
    }
    double number = NAN;
    char line[256];
    while (isnan(number) && fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0) {
            continue;
        }
        char *end = line + strlen(label);
        for (int i = 0; i <= skipped; i++) {
            const char *start = end;
            const long long value = strtoll(start, &end, 10);
            number = end > start && value >= 0 ? (double)value : NAN; // "max" and -1 are no limit
        }
    }
    (void)fclose(file);
    return number;
}

static double read_value(const char *folder, const char *name) {
    return read_number(folder, name, "", 0);
}

// The kernel drops a group's cached files before it kills anything, so they count as free.
static double free_in_group(const char *folder, bool is_v2) {
    const double limit =
        is_v2 ? fmin(read_value(folder, "memory.max"), read_value(folder, "memory.high"))
              : read_value(folder, "memory.limit_in_bytes");
    if (isnan(limit)) {
        return NAN;
    }
    const double used = read_value(folder, is_v2 ? "memory.current" : "memory.usage_in_bytes");
    const double cached =
        read_number(folder, "memory.stat", is_v2 ? "active_file " : "total_active_file ", 0) +
        read_number(folder, "memory.stat", is_v2 ? "inactive_file " : "total_inactive_file ", 0);
    return limit - fmax(used - fmax(cached, 0), 0);
}

static double cores_of_group(const char *folder, bool is_v2) {
    return is_v2 ? read_value(folder, "cpu.max") / read_number(folder, "cpu.max", "", 1)
                 : read_value(folder, "cpu.cfs_quota_us") / read_value(folder, "cpu.cfs_period_us");
}

static bool is_in_list(const char *word, const char *list) {
    const size_t length = strlen(word);
    for (const char *at = strstr(list, word); at; at = strstr(at + 1, word)) {
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

// Version 1 of control groups has a tree for each controller; version 2 has one tree for the rest.
typedef struct Group {
    bool is_v2;
    char path[1024]; // from the top of its tree
} Group;

static bool find_group(const char *root, const char *controller, Group *group) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file) {
        return false;
    }
    *group = (Group){.is_v2 = true};
    char line[PATH_MAX], controllers[256];
    while (group->is_v2 && fgets(line, sizeof line, file)) {
        if (sscanf(line, "%*[0-9]:%255[^:]", controllers) != 1) {
            (void)sscanf(line, "0::%1023[^\n]", group->path);
        } else if (is_in_list(controller, controllers)) {
            group->is_v2 = false;
            (void)sscanf(line, "%*[0-9]:%*[^:]:%1023[^\n]", group->path);
        }
    }
    (void)fclose(file);
    return group->path[0] != '\0';
}

typedef double GroupLimit(const char *folder, bool is_v2);

// A container mounts only its own branch of the tree, which starts at the group `top`.
static double least_up_to_mount(const char *root, const char *mount, const char *top,
                                const Group *group, GroupLimit *limit) {
    const size_t top_length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    const char *below = strncmp(group->path, top, top_length) == 0 ? group->path + top_length : "";
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s/", root, mount, below) >= (int)sizeof folder) {
        return NAN;
    }
    double least = NAN;
    const char *mount_end = folder + strlen(root) + strlen(mount);
    for (char *slash = strrchr(mount_end, '/'); slash; slash = strrchr(mount_end, '/')) {
        *slash = '\0';
        least = fmin(least, limit(folder, group->is_v2));
    }
    return least;
}

// The tightest limit among the process's group and those above it.
static double group_limit(const char *root, const char *controller, GroupLimit *limit) {
    Group group;
    FILE *mounts =
        find_group(root, controller, &group) ? open_in(root, "proc/self/mountinfo") : NULL;
    if (!mounts) {
        return NAN;
    }
    double least = NAN;
    char line[PATH_MAX], top[1024], mount[1024], type[16], options[256];
    while (fgets(line, sizeof line, mounts)) {
        const char *dash = strstr(line, " - ");
        if (dash && sscanf(line, "%*s %*s %*s %1023s %1023s", top, mount) == 2 &&
            sscanf(dash, " - %15s %*s %255s", type, options) == 2 &&
            strcmp(type, group.is_v2 ? "cgroup2" : "cgroup") == 0 &&
            (group.is_v2 || is_in_list(controller, options))) {
            least = fmin(least, least_up_to_mount(root, mount, top, &group, limit));
        }
    }
    (void)fclose(mounts);
    return least;
}

// What `ulimit` leaves. `label` names the line of the process's status that counts against it.
static double free_under_limit(const char *root, int resource, const char *label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return NAN;
    }
    return (double)limit.rlim_cur - 1024 * fmax(read_number(root, "proc/self/status", label, 0), 0);
}

uint64_t as_host_free_bytes_below(const char *root) {
    double bytes = 1024 * read_number(root, "proc/meminfo", "MemAvailable:", 0);
    if (isnan(bytes)) {
        bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    }
    bytes = fmin(bytes, group_limit(root, "memory", free_in_group));
    bytes = fmin(bytes, free_under_limit(root, RLIMIT_AS, "VmSize:"));
    bytes = fmin(bytes, free_under_limit(root, RLIMIT_DATA, "VmData:"));
    return (uint64_t)fmax(bytes, 0);
}

// OpenMP's own figure already follows the affinity mask and OMP_NUM_THREADS.
int as_host_threads_below(const char *root) {
    const double quota = ceil(group_limit(root, "cpu", cores_of_group));
    return (int)fmax(fmin(fmin(omp_get_max_threads(), quota), AS_MAX_THREADS), 1);
}

uint64_t as_host_free_bytes(void) {
    return as_host_free_bytes_below("");
}

int as_host_threads(void) {
    return as_host_threads_below("");
}
