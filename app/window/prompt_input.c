#include "app/window/prompt_input.h"

#include "app/window/stencil_input.h"

static void take_color(Studio *studio, const char *text) {
    char marked[16] = "";
    text_append(marked, sizeof marked, "#%s", text);
    AsColor color;
    if (color_from_text(text, &color) || color_from_text(marked, &color)) {
        hand_take_color(&studio->hand, color);
        return;
    }
    char names[256] = "";
    color_append_names(names, sizeof names);
    messages_report(&studio->messages, "Got \"%.80s\", expected #rrggbb or a colour name: %s", text,
                    names);
}

static bool answer(Studio *studio, AsError *error) {
    Prompt prompt = studio->prompt;
    const char *text = text_trim(prompt.text);
    studio->prompt.kind = PROMPT_CLOSED;
    if (*text && prompt.kind == PROMPT_COLOR) {
        take_color(studio, text);
    }
    return !*text || prompt.kind != PROMPT_STENCIL || stencil_input_open(studio, text, error);
}

bool prompt_input_press_key(Studio *studio, SDL_Keysym key, AsError *error) {
    Prompt *prompt = &studio->prompt;
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER) {
        return answer(studio, error);
    }
    if (key.sym == SDLK_ESCAPE) {
        prompt->kind = PROMPT_CLOSED;
    } else if (key.sym == SDLK_BACKSPACE) {
        prompt_erase(prompt);
    } else if (key.sym == SDLK_TAB && prompt->kind == PROMPT_STENCIL) {
        prompt_complete(prompt);
    } else if (key.sym == SDLK_v && studio->ctrl_held) {
        char *pasted = SDL_GetClipboardText();
        prompt_type(prompt, pasted ? pasted : "");
        SDL_free(pasted);
    }
    return true;
}
