#include "app/window/window_input.h"

#include "app/window/heat_scale.h"
#include "app/window/toolbar.h"

#include <SDL.h>
#include <math.h>

enum {
    SLOW_MOTION_FACTOR = 4,
    SLOWEST_MOTION = 16
};

static const double drag_deg_per_height = 120.0;
static const double arrow_deg_per_tick = 1.2;
static const double zoom_per_notch = 1.12;

static bool is_classic(const Studio *studio) {
    return studio->run->scene->def.model == AS_MODEL_CLASSIC;
}

static void orbit(Studio *studio, double right_deg, double up_deg) {
    if (right_deg != 0 || up_deg != 0) {
        as_camera_orbit(&studio->run->view.camera, studio->run->sim, right_deg, up_deg);
        studio->camera_moved = studio->needs_drawing = true;
    }
}

static void zoom(Studio *studio, double notches) {
    as_camera_zoom(&studio->run->view.camera, studio->run->sim, pow(zoom_per_notch, notches));
    studio->camera_moved = true;
}

static void orbit_by_arrows(Studio *studio, const Uint8 down[SDL_NUM_SCANCODES], int ticks) {
    const double angle = arrow_deg_per_tick * ticks;
    orbit(studio, angle * (down[SDL_SCANCODE_RIGHT] - down[SDL_SCANCODE_LEFT]),
          angle * (down[SDL_SCANCODE_UP] - down[SDL_SCANCODE_DOWN]));
}

void window_input_handle_held_keys(Studio *studio, int ticks) {
    orbit_by_arrows(studio, SDL_GetKeyboardState(NULL), ticks);
}

// A tap that begins and ends within one frame is never seen held.
static void tap_arrow(Studio *studio, SDL_Scancode arrow) {
    Uint8 down[SDL_NUM_SCANCODES] = {0};
    down[arrow] = 1;
    orbit_by_arrows(studio, down, 1);
}

static void point_at(Studio *studio, int x, int y) {
    const AsWindowState state = as_window_state(studio->window);
    const double density = (double)state.height / state.height_points;
    studio->pointer = (Pointer){true, (x + 0.5) * density, (y + 0.5) * density};
    studio_aim(studio);
}

static void move_mouse(Studio *studio, const SDL_MouseMotionEvent *motion) {
    if (motion->state & SDL_BUTTON_RMASK) {
        const double angle = drag_deg_per_height / as_window_state(studio->window).height_points;
        orbit(studio, -angle * motion->xrel, angle * motion->yrel);
    }
    point_at(studio, motion->x, motion->y);
}

static void use_left_button(Studio *studio, const SDL_MouseButtonEvent *button) {
    point_at(studio, button->x, button->y);
    if (button->state == SDL_RELEASED) {
        hand_press(&studio->hand, false);
    } else if (studio->help_shown) {
        studio->help_shown = false;
    } else if (studio_points_at_toolbar(studio)) {
        hand_take(&studio->hand,
                  toolbar_tool_at(&studio->overlay.font, studio->pointer.x, studio->hand.tool));
    } else {
        studio_start_spraying(studio);
    }
}

static void turn_wheel(Studio *studio, double notches) {
    if (is_classic(studio) || studio->ctrl_held) {
        zoom(studio, notches);
    } else {
        hand_move_back(&studio->hand, -notches);
    }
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

static void take_color(Studio *studio, int color) {
    hand_take(&studio->hand, (Tool){color, studio->hand.tool.cap});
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
        zoom(studio, character == '-' ? -1 : 1);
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

static bool press_key_once(Studio *studio, SDL_Keysym key, AsError *error) {
    const Tool tool = studio->hand.tool;
    int *slow_motion = &studio->overlay.slow_motion;
    switch (key.sym) {
    case SDLK_RIGHT:
    case SDLK_LEFT:
    case SDLK_UP:
    case SDLK_DOWN:
        tap_arrow(studio, key.scancode);
        break;
    case SDLK_TAB:
        hand_take(&studio->hand, (Tool){tool.color, (tool.cap + 1) % CAP_COUNT});
        break;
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
    case SDLK_ESCAPE:
        if (key.sym == SDLK_q || !studio->help_shown) {
            studio_quit(studio);
        }
        studio->help_shown = false;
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
    studio->alt_held = (key.mod & KMOD_LALT) != 0;
    if (key.mod & (KMOD_ALT | KMOD_MODE)) { // the desktop's, or on the way to a character
        return true;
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
    } else if (!event->repeat) {
        return press_key_once(studio, key, error);
    }
    return true;
}

static bool handle_event(Studio *studio, const SDL_Event *event, AsError *error) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        // SDL_GetModState is ahead of the queue, and wrong for a wheel event that waits in it.
        studio->ctrl_held = (event->key.keysym.mod & KMOD_CTRL) != 0;
        return event->type == SDL_KEYUP || press_key(studio, &event->key, error);
    case SDL_TEXTINPUT:
        type_character(studio, event->text.text[0]);
        break;
    case SDL_MOUSEMOTION:
        move_mouse(studio, &event->motion);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button == SDL_BUTTON_LEFT) {
            use_left_button(studio, &event->button);
        }
        break;
    case SDL_MOUSEWHEEL:
        turn_wheel(studio, event->wheel.preciseY);
        break;
    case SDL_RENDER_DEVICE_RESET:
        as_window_forget_texture(studio->window);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE) {
            studio->pointer.is_inside = false;
        } else if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
            hand_press(&studio->hand, false); // the button's release may go elsewhere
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
