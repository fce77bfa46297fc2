#include "sim/io/warnings.h"

#include "sim/io/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LIKEWISE "; likewise for "
#define AND_OTHERS " and others"
#define MOST_LISTED_BYTES 60

// Lists the word in which the message first differs from `like`, such as a can's name.
static void merge(char *like, size_t size, const char *message) {
    size_t start = 0;
    for (size_t i = 0; message[i] && message[i] == like[i]; i++) {
        start = message[i] == ' ' ? i + 1 : start;
    }
    const int length = (int)strcspn(message + start, " :,;");
    const char *list = strstr(like, LIKEWISE);
    if (strlen(like) + (size_t)length + sizeof LIKEWISE + sizeof AND_OTHERS < size &&
        (!list || strlen(list) < MOST_LISTED_BYTES)) {
        text_append(like, size, "%s%.*s", list ? ", " : LIKEWISE, length, message + start);
    } else if (!strstr(like, AND_OTHERS)) {
        text_append(like, size, AND_OTHERS);
    }
}

void warnings_add_of_kind(Warnings *warnings, const char *kind, const char *text) {
    char message[sizeof warnings->messages[0]] = "";
    const size_t size = sizeof message;
    text_append(message, size, "%s", text);
    const bool is_utf8 = text_is_utf8(message); // a file name can be any bytes
    for (char *at = message; *at && !is_utf8; at++) {
        *at = (unsigned char)*at < 0x80 ? *at : '?';
    }
    int like_count = 0, last_like = 0;
    for (int i = 0; i < warnings->count; i++) {
        if (strcmp(warnings->kinds[i], kind) == 0) {
            if (text_starts_with(warnings->messages[i], message)) { // as when cans share a file
                return;
            }
            like_count++;
            last_like = i;
        }
    }
    if (like_count == MAX_LIKE_WARNINGS) {
        merge(warnings->messages[last_like], size, message);
    } else if (warnings->count < MAX_WARNINGS) {
        warnings->kinds[warnings->count] = kind;
        (void)snprintf(warnings->messages[warnings->count++], size, "%s", message);
    }
}

void warnings_add(Warnings *warnings, const char *format, ...) {
    char message[sizeof warnings->messages[0]];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    warnings_add_of_kind(warnings, format, message);
}

void warnings_add_all(Warnings *warnings, const Warnings *more) {
    for (int i = 0; i < more->count; i++) {
        warnings_add_of_kind(warnings, more->kinds[i], more->messages[i]);
    }
}

void warnings_drop(Warnings *warnings, const char *words) {
    int kept = 0;
    for (int i = 0; i < warnings->count; i++) {
        if (!strstr(warnings->kinds[i], words)) {
            memmove(warnings->messages[kept], warnings->messages[i], sizeof warnings->messages[i]);
            warnings->kinds[kept++] = warnings->kinds[i];
        }
    }
    warnings->count = kept;
}
