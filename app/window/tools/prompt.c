#include "app/window/tools/prompt.h"

#include "sim/io/text.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

void prompt_type(Prompt *prompt, const char *text) {
    text_append(prompt->text, sizeof prompt->text, "%.*s", (int)strcspn(text, "\r\n"), text);
    const char *home = getenv("HOME");
    if (home && strncmp(prompt->text, "~/", 2) == 0) {
        const Prompt typed = *prompt;
        *prompt->text = '\0';
        text_append(prompt->text, sizeof prompt->text, "%s%s", home, typed.text + 1);
    }
    *prompt->choices = '\0';
}

static size_t character_start(const char *text, size_t at) {
    while (at > 0 && ((unsigned char)text[at] & 0xc0) == 0x80) {
        at--;
    }
    return at;
}

void prompt_erase(Prompt *prompt) {
    const size_t length = strlen(prompt->text);
    prompt->text[character_start(prompt->text, length > 0 ? length - 1 : 0)] = '\0';
    *prompt->choices = '\0';
}

static bool is_folder_or_picture(const char *name) {
    const char *dot = strrchr(name, '.');
    return name[strlen(name) - 1] == '/' ||
           (dot && word_is_among((Word){dot + 1, strlen(dot + 1)}, "png jpg jpeg"));
}

static void keep_common_start(char *text, const char *other) {
    size_t same = 0;
    while (text[same] && text[same] == other[same]) {
        same++;
    }
    text[character_start(text, same)] = '\0';
}

void prompt_complete(Prompt *prompt) {
    char pattern[2 * MAX_PROMPT_BYTES + 2] = "";
    for (const char *at = prompt->text; *at; at++) {
        text_append(pattern, sizeof pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    }
    text_append(pattern, sizeof pattern, "*");
    const char *slash = strrchr(prompt->text, '/');
    const size_t folder_bytes = slash ? (size_t)(slash + 1 - prompt->text) : 0;
    glob_t found = {0};
    (void)glob(pattern, GLOB_MARK, NULL, &found); // a failure finds nothing
    int count = 0;
    *prompt->choices = '\0';
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i];
        if (is_folder_or_picture(name) && strlen(name) >= folder_bytes) {
            if (count++ == 0) {
                (void)snprintf(prompt->text, sizeof prompt->text, "%s", name);
            }
            keep_common_start(prompt->text, name);
            text_append(prompt->choices, sizeof prompt->choices, " %s", name + folder_bytes);
        }
    }
    if (count <= 1) {
        (void)snprintf(prompt->choices, sizeof prompt->choices, "%s",
                       count == 0 ? " no such picture" : "");
    }
    globfree(&found);
}

PromptLine prompt_line(const Prompt *prompt) {
    PromptLine line = {""};
    if (prompt->kind == PROMPT_CLOSED) {
        return line;
    }
    text_append(line.text, sizeof line.text, "%s: %s_  %s",
                prompt->kind == PROMPT_STENCIL ? "Stencil's file (Tab completes)"
                                               : "Colour (#rrggbb or a name)",
                prompt->text, prompt->choices);
    return line;
}
