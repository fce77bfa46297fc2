// The one place where a file's bytes become text.
#pragma once

#include "sim/sim.h"

#include <stdio.h>

// A stream of valid UTF-8, decoded from `bytes` by ICU: as the byte order mark says, and as UTF-8
// if there is none. What cannot be decoded becomes UNREADABLE. The stream cannot seek, and closing
// it leaves `bytes` open.
FILE *text_stream_open(FILE *bytes, AsError *error);
