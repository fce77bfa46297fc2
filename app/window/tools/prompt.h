// A line that the user types in the window: a stencil's file, or a colour.
#pragma once

#include <stdbool.h>

#define MAX_PROMPT_BYTES 800

typedef enum PromptKind {
    PROMPT_CLOSED,
    PROMPT_STENCIL,
    PROMPT_COLOR
} PromptKind;

typedef struct Prompt {
    PromptKind kind;
    char text[MAX_PROMPT_BYTES];
    char choices[240]; // where the last completion could not decide
} Prompt;

typedef struct PromptLine {
    char text[MAX_PROMPT_BYTES + 320];
} PromptLine;

void prompt_type(Prompt *prompt, const char *text); // up to its first line's end
void prompt_erase(Prompt *prompt);                  // the last character
void prompt_complete(Prompt *prompt);               // towards a folder or a picture
PromptLine prompt_line(const Prompt *prompt);       // empty while it is closed
