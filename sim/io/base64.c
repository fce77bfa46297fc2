#include "sim/io/base64.h"

#include <stdint.h>

void base64_write(const void *bytes, size_t size, FILE *stream) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *data = bytes;
    for (size_t at = 0; at < size; at += 3) {
        const size_t left = size - at;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (i < left ? data[at + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            (void)putc_unlocked(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=', stream);
        }
    }
}
