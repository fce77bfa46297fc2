// A warp on the CPU. Each of its 32 lanes has a stack, and runs until it needs the others.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WARP_LANES 32

// Lanes that meet at different lines, or that leave others waiting, end the process.
void warp_run(void (*kernel)(const void *argument), const void *argument);
unsigned warp_lane(void);

// Waits for every lane, and gives all their values.
const uint32_t *warp_exchange(uint32_t value, int line);

void warp_copy_later(void *to, const void *from, size_t bytes);
void warp_commit_copies(void);
void warp_wait_for_copies(unsigned commits_left_pending);

#ifdef __cplusplus
}
#endif
