// What a user should know before trusting a result, kept as a list for any output to show.
#pragma once

// Warnings of one kind have the same format. Past this many, the last of them lists the rest.
#define MAX_LIKE_WARNINGS 3
#define MAX_WARNINGS (64 * MAX_LIKE_WARNINGS) // there are fewer kinds than that

typedef struct Warnings {
    char messages[MAX_WARNINGS][512]; // valid UTF-8
    const char *kinds[MAX_WARNINGS];
    int count;
} Warnings;

__attribute__((format(printf, 2, 3))) void warnings_add(Warnings *warnings, const char *format,
                                                        ...);

void warnings_add_all(Warnings *warnings, const Warnings *more);

void warnings_drop(Warnings *warnings, const char *words); // those whose kind has these words

// For a kind that its format does not tell from others. `kind` must stay valid.
void warnings_add_of_kind(Warnings *warnings, const char *kind, const char *text);
