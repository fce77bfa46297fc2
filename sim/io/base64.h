#pragma once

#include <stdio.h>

// Pads its end, so a text in several parts needs multiples of three bytes in all but the last.
void base64_write(const void *bytes, size_t size, FILE *stream);
