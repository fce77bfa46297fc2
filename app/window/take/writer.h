// Writes a take's files on a thread of its own, so that a slow disk makes no frame late. They are
// written in order, and none after a failure, so the folder is a valid scene at every moment. Until
// the writer is opened they wait in memory, and a take that is never wanted leaves no trace.
#pragma once

#include "sim/sim.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct TakeWriter TakeWriter;

typedef bool TakePrinter(const void *data, FILE *stream); // runs on the writer's thread

typedef struct TakeFile {
    char name[64];
    off_t offset; // 0 replaces the file at one stroke; otherwise all that follows is replaced
    void *data;   // the writer frees it, unless it is lent
    bool is_lent;
    size_t size;        // of data that is written as it is
    TakePrinter *print; // for any other
} TakeFile;

TakeWriter *take_writer_create(void); // NULL if there is no memory

// A NULL `folder` is a new one in the store of automatic takes.
void take_writer_open(TakeWriter *writer, const char *folder);
void take_writer_add(TakeWriter *writer, TakeFile file); // NULL data is a failed allocation
void take_writer_fail(TakeWriter *writer, const AsError *cause);

const char *take_writer_folder(const TakeWriter *writer); // NULL until there is one
bool take_writer_is_busy(TakeWriter *writer);
bool take_writer_check(TakeWriter *writer, AsError *error);

// Waits until all is written. An automatic take is then deleted, unless it is to be kept.
void take_writer_close(TakeWriter *writer, bool keep);
void take_writer_destroy(TakeWriter *writer); // takes NULL
