// One test program for either back end: `test_x cpu` or `test_x cuda`, then optionally a pattern
// such as 'ledger*' for the tests to run.
#pragma once

#include "sim/sim.h"

// Call first in main. Without a GPU, `cuda` exits with 77, which CTest reports as skipped.
void test_choose_backend(int argc, char **argv);
AsBackend test_backend(void);

// The default definition on the chosen back end, in device memory, which every GPU host allows.
AsSimDef test_sim_def(AsModel model);
