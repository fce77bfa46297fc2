// How much of the machine this process may use. A container, a batch job or a systemd unit sets its
// limits through Linux's control groups, and the machine's own figures do not show them.
#pragma once

#include <stdint.h>

// What this process can still allocate and fill without swapping, being refused or being killed.
// Linux counts a page only once it is written, so ask before allocating and add up the needs.
uint64_t as_host_free_bytes(void);

// How many threads are worth starting: one for each core that the process may keep busy.
int as_host_threads(void);

// The same, with /proc and /sys read from below the folder `root`.
uint64_t as_host_free_bytes_below(const char *root);
int as_host_threads_below(const char *root);
