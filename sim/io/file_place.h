// Where a file name leads, whatever its spelling and links, and whether or not the file exists yet.
// The name "-" is standard output.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct FileId {
    dev_t device;
    ino_t inode;
} FileId;

typedef struct FilePlace {
    bool exists;
    FileId file; // if it exists
    FileId folder;
    char base[NAME_MAX + 1]; // its name in that folder
} FilePlace;

// False for a name that leads nowhere, and for a device, which any number of outputs may share.
bool file_place_find(const char *name, FilePlace *place);
int file_place_compare(const FilePlace *a, const FilePlace *b); // an order; 0 is the same file
bool file_place_is_in(const FilePlace *place, const char *folder);

bool file_status(const char *name, struct stat *status);
bool file_is_open_as(const char *name, int descriptor);
FILE *file_stream_of(int descriptor, const char *mode); // takes the result of an open, even -1
const char *file_base_name(const char *name);

// These two fill a buffer of PATH_MAX bytes, or set errno. Unlike realpath, the first also follows
// a link to a file that does not exist yet.
bool file_follow_links(const char *name, char *target);
bool file_name_sibling(const char *name, const char *base, char *sibling);
