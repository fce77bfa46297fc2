// The limits of containers, read from mock copies of /proc and /sys.
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier, cert-*): for nftw

#include "sim/base/host.h"
#include "tests/support/check.h"

#include <ftw.h>
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define MACHINE_BYTES 8192000000
#define MACHINE_CORES 48

static char root[64];

static void put(const char *name, const char *text) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0 && fclose(file) == 0);
}

static int make_machine(void **state) {
    (void)state;
    (void)snprintf(root, sizeof root, "/tmp/aerosol_host_XXXXXX");
    assert_non_null(mkdtemp(root));
    put("proc/meminfo", "MemTotal: 16000000 kB\nMemFree: 100 kB\nMemAvailable:  8000000 kB\n");
    omp_set_num_threads(MACHINE_CORES);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_machine(void **state) {
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void assert_gets(uint64_t bytes, int threads) {
    assert_int_equal(as_host_free_bytes_below(root), bytes);
    assert_int_equal(as_host_threads_below(root), threads);
}

static void mount_version_2(const char *group) {
    put("proc/self/cgroup", group);
    put("proc/self/mountinfo",
        "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
        "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
}

TEST(without_limits_the_whole_machine_is_used) {
    assert_gets(MACHINE_BYTES, MACHINE_CORES);
    mount_version_2("0::/user.slice\n");
    put("sys/fs/cgroup/user.slice/memory.max", "max\n");
    put("sys/fs/cgroup/user.slice/memory.current", "5000\n");
    put("sys/fs/cgroup/user.slice/cpu.max", "max 100000\n");
    assert_gets(MACHINE_BYTES, MACHINE_CORES);
    put("sys/fs/cgroup/user.slice/memory.max", "64000000000\n");
    put("sys/fs/cgroup/user.slice/cpu.max", "9600000 100000\n");
    assert_gets(MACHINE_BYTES, MACHINE_CORES);
}

TEST(a_container_has_its_limit_less_what_cannot_be_dropped) {
    mount_version_2("0::/\n");
    put("sys/fs/cgroup/memory.max", "1000000\n");
    put("sys/fs/cgroup/memory.current", "900000\n");
    put("sys/fs/cgroup/memory.stat",
        "anon 200000\nfile 700000\nshmem 100000\ninactive_file 400000\nactive_file 200000\n");
    put("sys/fs/cgroup/cpu.max", "125000 50000\n");
    assert_gets(700000, 3);
    put("sys/fs/cgroup/memory.high", "800000\n");
    put("sys/fs/cgroup/cpu.max", "1000 100000\n");
    assert_gets(500000, 1);
    put("sys/fs/cgroup/memory.current", "2000000\n");
    assert_gets(0, 1);
}

TEST(the_tightest_group_on_the_way_up_counts) {
    mount_version_2("0::/jobs/job 7/step\n");
    put("sys/fs/cgroup/jobs/job 7/step/memory.max", "3000\n");
    put("sys/fs/cgroup/jobs/job 7/step/memory.current", "100\n");
    put("sys/fs/cgroup/jobs/job 7/cpu.max", "400000 100000\n");
    put("sys/fs/cgroup/jobs/memory.max", "9000\n");
    put("sys/fs/cgroup/jobs/memory.current", "7000\n");
    put("sys/fs/cgroup/jobs/cpu.max", "800000 100000\n");
    put("sys/fs/cgroup/other/memory.max", "1\n");
    assert_gets(2000, 4);
}

TEST(version_1_is_read_from_the_branch_that_a_container_mounts) {
    put("proc/self/cgroup", "7:cpuset:/elsewhere\n4:memory:/docker/ab/inner\n"
                            "2:cpuacct,cpu:/docker/ab\n1:name=systemd:/docker/ab\n0::/\n");
    put("proc/self/mountinfo",
        "40 30 0:31 /docker/ab /cg/set ro master:9 - cgroup cgroup rw,cpuset\n"
        "41 30 0:32 /docker/ab /cg/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
        "42 30 0:33 /docker/ab /cg/memory ro - cgroup cgroup rw,memory\n"
        "43 30 0:34 / /cg/unified ro - cgroup2 cgroup2 rw\n");
    put("cg/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("cg/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("cg/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    assert_gets(MACHINE_BYTES, MACHINE_CORES);
    put("cg/memory/inner/memory.limit_in_bytes", "50000\n");
    put("cg/memory/inner/memory.usage_in_bytes", "30000\n");
    put("cg/memory/inner/memory.stat", "inactive_file 1\nactive_file 1\n"
                                       "total_inactive_file 6000\ntotal_active_file 4000\n");
    put("cg/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    assert_gets(30000, 2);
}

// The limits are far above what a sanitizer maps, and the mock status says that most is taken.
TEST(ulimit_counts_less_what_the_process_has_mapped) {
    put("proc/self/status", "VmPeak: 1 kB\nVmSize:\t1125899906842621 kB\n"
                            "VmData:\t1125899906842619 kB\n");
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    const uint64_t left[] = {3072, 5120};
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct rlimit before;
        assert_int_equal(getrlimit(resources[i], &before), 0);
        assert_int_equal(setrlimit(resources[i], &(struct rlimit){1ULL << 60, before.rlim_max}), 0);
        const uint64_t bytes = as_host_free_bytes_below(root);
        assert_int_equal(setrlimit(resources[i], &before), 0);
        assert_int_equal(bytes, left[i]);
    }
}

#define ON_A_MOCK(test) cmocka_unit_test_setup_teardown(test, make_machine, remove_machine)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_MOCK(without_limits_the_whole_machine_is_used),
        ON_A_MOCK(a_container_has_its_limit_less_what_cannot_be_dropped),
        ON_A_MOCK(the_tightest_group_on_the_way_up_counts),
        ON_A_MOCK(version_1_is_read_from_the_branch_that_a_container_mounts),
        ON_A_MOCK(ulimit_counts_less_what_the_process_has_mapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
