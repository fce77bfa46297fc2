// A draft is a file without a name. It vanishes when it is closed, even by SIGKILL, unless it has
// been published. It lies in the folder of its target where the file system allows that
// (O_TMPFILE). Elsewhere, as on NFS or FAT, it lies in $TMPDIR, and publishing copies it.
//
// A target is a name whose links have been followed. Failures set errno.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

// For reading and writing. NULL also if no file can be made beside the target.
FILE *draft_open(const char *target);

// Puts the flushed draft in the target's place in one step, with the permissions that the target
// had. The draft stays open.
bool draft_publish(FILE *draft, const char *target);

// Moves a range of the flushed draft to a stream, and gives its disk space back.
bool draft_move_range(FILE *draft, off_t start, off_t end, FILE *to);
