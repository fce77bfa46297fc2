// Completion for bash: the tables of flags, settings and shipped scenes as bash arrays, followed by
// the functions in completion.bash, which says what their words mean.
#pragma once

#include <stdio.h>

void completion_write(FILE *stream);
