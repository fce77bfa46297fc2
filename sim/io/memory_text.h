// Collects in memory what a writer prints to a stream.
#pragma once

#include "sim/base/error.h"

#include <stdio.h>
#include <stdlib.h>

// It must stay where it was opened. Free it after a failure too.
typedef struct MemoryText {
    FILE *stream;
    char *text; // these two are valid after a flush
    size_t size;
} MemoryText;

static inline bool memory_text_open(MemoryText *memory, AsError *error) {
    *memory = (MemoryText){0};
    memory->stream = open_memstream(&memory->text, &memory->size);
    return memory->stream || as_fail(error, AS_FAILED, "out of memory");
}

static inline bool memory_text_flush(MemoryText *memory, AsError *error) {
    return (fflush(memory->stream) == 0 && !ferror(memory->stream)) ||
           as_fail(error, AS_FAILED, "out of memory");
}

// Hands the text over, for the caller to free.
static inline char *memory_text_take(MemoryText *memory) {
    if (memory->stream) {
        (void)fclose(memory->stream);
    }
    char *text = memory->text;
    *memory = (MemoryText){0};
    return text;
}

static inline void memory_text_free(MemoryText *memory) {
    free(memory_text_take(memory));
}
