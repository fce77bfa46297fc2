// The one thing that is read from a picture's EXIF block: which way up the camera was held.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define EXIF_UPRIGHT 1

// From 1 to 8. `bytes` start at the TIFF header. A block that says nothing usable gives upright.
int exif_orientation(const uint8_t *bytes, size_t size);
