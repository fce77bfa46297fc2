#include "sim/formats/picture/exif.h"

enum {
    ORIENTATION_TAG = 0x112,
    ENTRY_BYTES = 12,
    VALUE_OFFSET = 8
};

// 0 beyond the end. A block starts with MM if it is big-endian, and otherwise with II.
static size_t number_at(const uint8_t *bytes, size_t size, size_t at, size_t length) {
    size_t number = 0;
    for (size_t i = 0; at < size && length <= size - at && i < length; i++) {
        number = number << 8 | bytes[at + (bytes[0] == 'M' ? i : length - 1 - i)];
    }
    return number;
}

int exif_orientation(const uint8_t *bytes, size_t size) {
    const size_t directory = number_at(bytes, size, 4, 4);
    const size_t entries = number_at(bytes, size, directory, 2);
    for (size_t i = 0; i < entries; i++) {
        const size_t entry = directory + 2 + i * ENTRY_BYTES;
        if (number_at(bytes, size, entry, 2) == ORIENTATION_TAG) {
            const size_t orientation = number_at(bytes, size, entry + VALUE_OFFSET, 2);
            return orientation >= 1 && orientation <= 8 ? (int)orientation : EXIF_UPRIGHT;
        }
    }
    return EXIF_UPRIGHT;
}
