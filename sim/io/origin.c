#include "sim/io/origin.h"

#include "sim/base/error.h"

bool blame_origin(Origin origin, AsError *error) {
    if (origin.line > 0) {
        return as_fail(error, error->status, "%s:%ld: %s", origin.file, origin.line,
                       error->message);
    }
    return as_fail(error, error->status, "%s: %s", origin.file ? origin.file : "command line",
                   error->message);
}
