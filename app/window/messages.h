// What the window has to say: a passing notice, and faults that stay until they are mended.
#pragma once

#include "render/annotate/text.h"
#include "sim/io/warnings.h"

#define MAX_MESSAGE_BYTES 1200

typedef enum FaultKind {
    FAULT_CONFIG,
    FAULT_RECORDING,
    FAULT_KINDS
} FaultKind;

// Start from a zeroed one.
typedef struct Messages {
    char faults[FAULT_KINDS][MAX_MESSAGE_BYTES];
    char notice[MAX_MESSAGE_BYTES];
    double notice_until_s;
    bool changed;
} Messages;

void messages_print_warnings(const Warnings *warnings, int first); // on standard error alone

void messages_tell(Messages *messages, const char *notice);
// Also on standard error.
__attribute__((format(printf, 2, 3))) void messages_report(Messages *messages, const char *format,
                                                           ...);
// True if this question is already showing; otherwise shows it.
bool messages_confirm(Messages *messages, const char *question);

// A fault goes to standard error too, once.
void messages_set_fault(Messages *messages, FaultKind kind, const char *outcome, const char *cause);
void messages_clear_fault(Messages *messages, FaultKind kind);

// Drops a notice whose time is up. Returns whether anything has changed since the last call.
bool messages_update(Messages *messages);

// Centred, from `bottom` upwards. `hint` shows when there is nothing else. It and `question` may be
// empty.
void messages_draw(const Messages *messages, const char *question, const char *hint,
                   AsPicture picture, const AsFont *font, int bottom);
