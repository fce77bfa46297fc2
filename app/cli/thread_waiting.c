// By default an idle OpenMP thread spins for milliseconds. On a machine with other work that takes
// the core from the thread it waits for, and frames get ten times slower. libgomp reads its setting
// in a constructor of its own, so it is linked statically to let this one run first.
#include <stdlib.h>

__attribute__((constructor(101))) static void spin_briefly(void) {
    if (!getenv("OMP_WAIT_POLICY")) {
        (void)setenv("GOMP_SPINCOUNT", "5000", 0);
    }
}
