// Writes that threads share, on either back end.
#pragma once

#include "sim/base/maths.h"

// The built-in writes through the pointer, which clang-tidy cannot see.
// NOLINTNEXTLINE(readability-non-const-parameter)
AS_INLINE uint32_t as_atomic_add(uint32_t *sum, uint32_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(sum, amount);
#else
    return __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
#endif
}

// NOLINTNEXTLINE(readability-non-const-parameter)
AS_INLINE void as_atomic_add_wide(uint64_t *sum, uint64_t amount) {
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)sum, (unsigned long long)amount);
#else
    __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
#endif
}

// Looks first: every hit on a spot would otherwise write to the same few cache lines.
AS_INLINE void as_raise_flag(uint8_t *flag) { // NOLINT(readability-non-const-parameter)
#ifdef __CUDA_ARCH__
    if (*flag != 1) {
        *flag = 1;
    }
#else
    if (__atomic_load_n(flag, __ATOMIC_RELAXED) != 1) {
        __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
    }
#endif
}
