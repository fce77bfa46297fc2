// Runs a reader in a process of its own. The libraries that read CAD files can crash or hang on a
// damaged one, and neither a window with a painting in it nor a user's program may go down with
// them. The copy of this process sends its mesh or its error back through a pipe, and ends.
#pragma once

#include "sim/formats/mesh/reading.h"

#define MOST_CONVERSION_S 600 // of CPU time

typedef bool Converter(Reading *reading, const void *input);

// Only the reading's vertices, triangles, doubt and error come back. `name` is for messages.
bool convert_apart(Reading *reading, const char *name, Converter *convert, const void *input);
