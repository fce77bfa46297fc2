#include "app/window/window_input.h"

#include "app/window/camera_input.h"
#include "app/window/heat_scale.h"
#include "app/window/mouse_input.h"
#include "app/window/prompt_input.h"
#include "app/window/stencil_input.h"

#include <SDL.h>

enum {
    SLOW_MOTION_FACTOR = 4,
    SLOWEST_MOTION = 16
};

static const double arrow_deg_per_tick = 1.2;
static const double arrow_heights_per_tick = 0.012;

static bool is_classic(const Studio *studio) {
    return studio->run->scene->def.model == AS_MODEL_CLASSIC;
}

static void follow_arrows(Studio *studio, const Uint8 down[SDL_NUM_SCANCODES], int ticks) {
    const int right = ticks * (down[SDL_SCANCODE_RIGHT] - down[SDL_SCANCODE_LEFT]);
    const int up = ticks * (down[SDL_SCANCODE_UP] - down[SDL_SCANCODE_DOWN]);
    if ((right == 0 && up == 0) || studio->prompt.kind != PROMPT_CLOSED) {
        return;
    }
    if (studio->ctrl_held) {
        camera_input_slide(studio, arrow_heights_per_tick * right, arrow_heights_per_tick * up);
    } else {
        camera_input_orbit(studio, arrow_deg_per_tick * right, arrow_deg_per_tick * up);
    }
}

void window_input_handle_held_keys(Studio *studio, int ticks) {
    follow_arrows(studio, SDL_GetKeyboardState(NULL), ticks);
}

// A tap that begins and ends within one frame is never seen held.
static void tap_arrow(Studio *studio, SDL_Scancode arrow) {
    Uint8 down[SDL_NUM_SCANCODES] = {0};
    down[arrow] = 1;
    follow_arrows(studio, down, 1);
}

static void toggle_heat_map(Studio *studio) {
    if (is_classic(studio)) {
        messages_tell(&studio->messages, "The thickness map needs model = spray");
        return;
    }
    studio->run->view.style.heat_map = !studio->run->view.style.heat_map;
    studio->heat_scale_fixed = false;
    studio->next_heat_scale_s = 0;
}

static void next_coloring(Studio *studio) {
    AsMistColoring *coloring = &studio->run->view.style.coloring;
    if (*coloring == AS_COLOR_BY_SPEED) {
        *coloring = AS_COLOR_BY_PAINT;
    } else {
        const bool has_sizes = !is_classic(studio);
        *coloring =
            *coloring == AS_COLOR_BY_PAINT && has_sizes ? AS_COLOR_BY_SIZE : AS_COLOR_BY_SPEED;
    }
}

static void next_air_view(Studio *studio) {
    if (is_classic(studio)) {
        messages_tell(&studio->messages, "The air needs model = spray");
        return;
    }
    AsAirView *air = &studio->run->view.style.air;
    *air = (*air + 1) % AS_AIR_VIEWS;
}

static void take_color(Studio *studio, int index) {
    const Palette *palette = &studio->run->scene->hand.palette;
    if (index < palette->count) {
        hand_take_color(&studio->hand, palette->colors[index]);
    }
}

static void turn_dial(Studio *studio, Dial dial, bool down) {
    const Tool tool = studio->hand.tool;
    hand_take(&studio->hand, tool_dialled(tool, dial, tool.steps[dial] + (down ? -1 : 1)));
}

static void open_prompt(Studio *studio, PromptKind kind) {
    studio->prompt = (Prompt){.kind = kind};
    studio->skips_text = true;
}

static void step_heat_scale(Studio *studio, bool up) {
    AsViewStyle *style = &studio->run->view.style;
    if (style->heat_map) {
        style->heat_max_um = heat_scale_next(style->heat_max_um, up);
        studio->heat_scale_fixed = true;
    }
}

// False if the character means nothing here.
static bool obey_character(Studio *studio, char character) {
    if (character >= '0' && character <= '9') {
        take_color(studio, character == '0' ? 9 : character - '1');
    } else if (character == '?') {
        studio->help_shown = !studio->help_shown;
    } else if (character == '[' || character == ']') {
        step_heat_scale(studio, character == ']');
    } else if (character == '+' || character == '=' || character == '-') {
        camera_input_zoom(studio, character == '-' ? -1 : 1);
    } else {
        return false;
    }
    return true;
}

// Digits and signs go by the character that is typed. Failing that they go by the key's place on a
// US keyboard, since AZERTY has its digits behind Shift and Russian has no brackets.
static void type_character(Studio *studio, char character) {
    const int place = studio->last_scancode;
    if (studio->alt_held || obey_character(studio, character)) {
        return;
    }
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0) {
        take_color(studio, place - SDL_SCANCODE_1);
    } else if (place == SDL_SCANCODE_LEFTBRACKET || place == SDL_SCANCODE_RIGHTBRACKET) {
        step_heat_scale(studio, place == SDL_SCANCODE_RIGHTBRACKET);
    }
}

// A Latin letter that the layout lacks, as Russian and Greek lack all, is where a US keyboard has
// it.
static SDL_Keycode latin_key(SDL_Keysym key) {
    const SDL_Keycode letter = SDLK_a + (int)key.scancode - SDL_SCANCODE_A;
    const bool stands_in = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z &&
                           SDL_GetScancodeFromKey(letter) == SDL_SCANCODE_UNKNOWN;
    return stands_in ? letter : key.sym;
}

static void escape(Studio *studio) {
    if (studio->help_shown) {
        studio->help_shown = false;
    } else if (studio->mixer.is_open && !studio->overlay_hidden) {
        studio->mixer.is_open = false;
    } else {
        studio_quit(studio);
    }
}

static bool press_key_once(Studio *studio, SDL_Keysym key, AsError *error) {
    Tool tool = studio->hand.tool;
    int *slow_motion = &studio->overlay.slow_motion;
    switch (key.sym) {
    case SDLK_RIGHT:
    case SDLK_LEFT:
    case SDLK_UP:
    case SDLK_DOWN:
        tap_arrow(studio, key.scancode);
        break;
    case SDLK_TAB:
        tool.cap = (tool.cap + 1) % CAP_COUNT;
        hand_take(&studio->hand, tool);
        break;
    case SDLK_k:
        studio_toggle_mixer(studio);
        break;
    case SDLK_e:
        return studio_use_eyedropper(studio, error);
    case SDLK_x:
        open_prompt(studio, PROMPT_COLOR);
        break;
    case SDLK_o:
        open_prompt(studio, PROMPT_STENCIL);
        break;
    case SDLK_l:
        return stencil_input_toggle_lifted(studio, error);
    case SDLK_c:
        // Ctrl+C, meant for the terminal or the clipboard, must not cost the painting.
        return (key.mod & KMOD_CTRL) || studio_clear(studio, error);
    case SDLK_s:
        studio_save_painting(studio);
        break;
    case SDLK_v:
        studio->face_on = !studio->face_on;
        studio_reset_camera(studio);
        break;
    case SDLK_r:
        studio_reset_camera(studio);
        break;
    case SDLK_t:
        toggle_heat_map(studio);
        break;
    case SDLK_p:
        next_coloring(studio);
        break;
    case SDLK_a:
        next_air_view(studio);
        break;
    case SDLK_m:
        *slow_motion = *slow_motion < SLOWEST_MOTION ? *slow_motion * SLOW_MOTION_FACTOR : 1;
        break;
    case SDLK_SPACE:
        studio_set_paused(studio, !studio->overlay.paused);
        break;
    case SDLK_h:
        studio->overlay_hidden = !studio->overlay_hidden;
        break;
    case SDLK_F1:
        studio->help_shown = !studio->help_shown;
        break;
    case SDLK_q:
        studio->help_shown = false;
        studio_quit(studio);
        break;
    case SDLK_ESCAPE:
        escape(studio);
        break;
    default:
        break;
    }
    return true;
}

static bool press_key(Studio *studio, const SDL_KeyboardEvent *event, AsError *error) {
    SDL_Keysym key = event->keysym;
    key.sym = latin_key(key);
    studio->last_scancode = (int)key.scancode;
    studio->skips_text = false;
    studio->alt_held = (key.mod & KMOD_LALT) != 0;
    if (key.mod & (KMOD_ALT | KMOD_MODE)) { // the desktop's, or on the way to a character
        return true;
    }
    if (studio->prompt.kind != PROMPT_CLOSED) {
        return prompt_input_press_key(studio, key, error);
    }
    if (key.sym == SDLK_y || (key.sym == SDLK_z && (key.mod & KMOD_SHIFT))) {
        return studio_redo(studio, error);
    }
    if (key.sym == SDLK_z) {
        return studio_undo(studio, error);
    }
    if (key.sym == SDLK_n) {
        studio_set_paused(studio, true);
        studio->wants_one_step = true;
    } else if (key.sym == SDLK_f || key.sym == SDLK_w) {
        turn_dial(studio, key.sym == SDLK_f ? DIAL_FLOW : DIAL_CONE, studio->shift_held);
    } else if (!event->repeat) {
        return press_key_once(studio, key, error);
    }
    return true;
}

static bool use_key(Studio *studio, const SDL_KeyboardEvent *event, AsError *error) {
    // SDL_GetModState is ahead of the queue, and wrong for a wheel event that waits in it.
    studio->ctrl_held = (event->keysym.mod & KMOD_CTRL) != 0;
    studio->shift_held = (event->keysym.mod & KMOD_SHIFT) != 0;
    if (event->type == SDL_KEYDOWN) {
        return press_key(studio, event, error);
    }
    return studio->shift_held || studio->drag.kind != DRAG_NONE ||
           stencil_input_let_go(studio, error);
}

static bool drop_file(Studio *studio, char *file, AsError *error) {
    const bool ok = stencil_input_open(studio, file, error);
    SDL_free(file);
    return ok;
}

static bool handle_event(Studio *studio, const SDL_Event *event, AsError *error) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return use_key(studio, &event->key, error);
    case SDL_TEXTINPUT:
        if (studio->prompt.kind == PROMPT_CLOSED) {
            type_character(studio, event->text.text[0]);
        } else if (!studio->skips_text) {
            prompt_type(&studio->prompt, event->text.text);
        }
        studio->skips_text = false;
        break;
    case SDL_MOUSEMOTION:
        mouse_input_move(studio, &event->motion);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return mouse_input_button(studio, &event->button, error);
    case SDL_MOUSEWHEEL:
        return mouse_input_wheel(studio, event->wheel.preciseY, error);
    case SDL_DROPFILE:
        return drop_file(studio, event->drop.file, error);
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        messages_tell(&studio->messages, "To lay a stencil, drop a PNG or JPEG file.");
        break;
    case SDL_RENDER_DEVICE_RESET:
        as_window_forget_texture(studio->window);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE) {
            studio->pointer.is_inside = false;
        } else if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
            return mouse_input_let_go(studio, error); // the button's release may go elsewhere
        }
        break;
    case SDL_QUIT:
        studio->closed = true;
        break;
    default:
        break;
    }
    return true;
}

bool window_input_handle_events(Studio *studio, AsError *error) {
    SDL_Event event;
    // What comes after a single step waits for it.
    studio->wants_one_step = false;
    while (!studio->closed && !studio->wants_one_step && SDL_PollEvent(&event)) {
        studio->needs_drawing = true;
        if (!handle_event(studio, &event, error)) {
            return false;
        }
    }
    if (studio->aim_error.status != AS_OK) {
        *error = studio->aim_error;
        return false;
    }
    return true;
}
