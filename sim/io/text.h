// Words and numbers as people type them. All of it assumes the C locale; see c_locale.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define MAX_COORDINATE 1e6 // that a file may give, in metres
#define MAX_TIME_S 1e9

#define UNREADABLE "\uFFFD" // stands for bytes that could not be decoded

// Turns typeset and full-width spaces, minus signs, digits and punctuation into those of ASCII,
// and drops invisible marks. Returns `text`, which only gets shorter.
char *text_make_plain(char *text);

char *text_trim(char *text);
char *text_after_bom(char *text);
bool text_same(const char *a, const char *b); // in any letter case
bool text_starts_with(const char *text, const char *prefix);
bool text_is_utf8(const char *text);

// A part of a heading between spaces or punctuation. Each of % < > is a word too.
typedef struct Word {
    const char *text;
    size_t length;
} Word;
bool text_next_word(const char **text, Word *word);
bool word_is_among(Word word, const char *list); // separated by spaces; in any letter case

// What follows `name` if the text starts with it, in any letter case and with any punctuation
// between its letters; else NULL. "Dv (50): 7" starts with dv50.
const char *text_after_name(const char *text, Word name);

// Adds to a string, cutting off what does not fit.
__attribute__((format(printf, 3, 4))) void text_append(char *text, size_t size, const char *format,
                                                       ...);

// Between double quotes, after `prefix`, with its own quotes doubled: as configs and CSV have it.
void text_write_quoted(const char *prefix, const char *text, FILE *stream);

// Safe in an element or a quoted attribute, of HTML or XML. Bytes that are not UTF-8 become ?.
void text_write_markup(FILE *page, const char *text);

// These accept the whole text or nothing. NaN, infinity and overflow are not numbers.
bool text_to_real(const char *text, double *value);
bool text_to_count(const char *text, uint64_t *count); // 2e6 is one; at most INT64_MAX
bool text_to_switch(const char *text, bool *is_on);

// The shortest text that reads back as the same number.
typedef struct RealText {
    char text[32];
} RealText;
RealText text_from_real(double value);

// Finds the known word nearest to a mistyped one: offer each in turn, then read `best`.
typedef struct Suggestion {
    const char *typed;
    const char *best; // NULL while none is near enough
    size_t distance;
} Suggestion;
void suggestion_offer(Suggestion *suggestion, const char *word);
