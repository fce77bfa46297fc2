// Writes a take's files on a thread of its own, so that a slow disk makes no frame late. They are
// written in order, and none after a failure, so the folder is a valid scene at every moment. Until
// the writer is opened they wait in memory, and a take that is never wanted leaves no trace.
// The writer locks its folder, so no other can write there.
#pragma once

#include "app/window/take/cache.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct TakeWriter TakeWriter;

typedef bool TakePrinter(const void *data, FILE *stream); // runs on the writer's thread

typedef struct TakeFile {
    char name[64];
    off_t offset; // 0 replaces the file at one stroke; otherwise all that follows is replaced
    void *data;   // the writer frees it, unless it is lent
    bool is_lent;
    bool is_named_by_contents; // so it need not be written if it is there
    size_t size;               // of data that is written as it is
    TakePrinter *print;        // for any other
} TakeFile;

TakeWriter *take_writer_create(void); // NULL if there is no memory

// Gives it a take that exists.
bool take_writer_claim(TakeWriter *writer, const char *folder, AsError *error);
void take_writer_adopt(TakeWriter *writer, Inventory *inventory); // of that take; empties it

// Unless it has a folder already, a NULL `folder` is a new one in the store of automatic takes.
void take_writer_open(TakeWriter *writer, const char *folder);
void take_writer_hold(TakeWriter *writer); // further files wait until it is opened again
bool take_writer_is_open(const TakeWriter *writer);
void take_writer_add(TakeWriter *writer, TakeFile file); // NULL data is a failed allocation
// The painting must last until the writer is idle. A cache that cannot be written is no failure.
void take_writer_add_cache(TakeWriter *writer, const TakePainting *painting);
void take_writer_fail(TakeWriter *writer, const AsError *cause);

const char *take_writer_folder(const TakeWriter *writer); // NULL until there is one
bool take_writer_is_busy(TakeWriter *writer);
void take_writer_wait(TakeWriter *writer); // until it is not busy
bool take_writer_check(TakeWriter *writer, AsError *error);

// Waits until all is written. An automatic take is then deleted, unless it is to be kept.
void take_writer_close(TakeWriter *writer, bool keep);
void take_writer_destroy(TakeWriter *writer); // takes NULL
