#include "app/window/mouse_input.h"

#include "app/window/camera_input.h"
#include "app/window/stencil_input.h"
#include "app/window/toolbar.h"

static const double drag_deg_per_height = 120.0;

static void point_at(Studio *studio, int x, int y) {
    const AsWindowState state = as_window_state(studio->window);
    const double density = (double)state.height / state.height_points;
    studio->pointer = (Pointer){true, (x + 0.5) * density, (y + 0.5) * density};
}

static void drag_mixer(Studio *studio) {
    hand_take(&studio->hand, mixer_drag(&studio->mixer, &studio->overlay.font, studio->drag.control,
                                        studio->pointer.x, studio->pointer.y, &studio->hand));
}

void mouse_input_move(Studio *studio, const SDL_MouseMotionEvent *motion) {
    const Pointer from = studio->pointer;
    const double angle = drag_deg_per_height / as_window_state(studio->window).height_points;
    point_at(studio, motion->x, motion->y);
    switch (studio->drag.kind) {
    case DRAG_NONE:
        if (motion->state & SDL_BUTTON_RMASK) {
            camera_input_orbit(studio, -angle * motion->xrel, angle * motion->yrel);
        }
        break;
    case DRAG_PANS:
        camera_input_pan(studio);
        break;
    case DRAG_MIXES:
        drag_mixer(studio);
        break;
    case DRAG_MOVES_STENCIL:
        stencil_input_move(studio, from);
        break;
    case DRAG_TURNS_STENCIL:
        stencil_input_turn(studio, from);
        break;
    }
    studio_aim(studio);
}

static void click_panel(Studio *studio) {
    const MixerControl control = studio_mixer_control(studio);
    if (control == MIXER_NAME) {
        studio->prompt = (Prompt){.kind = PROMPT_COLOR};
    } else if (control != MIXER_OUTSIDE) {
        studio->drag = (Drag){DRAG_MIXES, SDL_BUTTON_LEFT, control};
        drag_mixer(studio);
    } else if (toolbar_opens_mixer_at(&studio->overlay.font, studio->pointer.x)) {
        studio_toggle_mixer(studio);
    } else {
        hand_take(&studio->hand,
                  toolbar_tool_at(&studio->overlay.font, &studio->run->scene->hand.palette,
                                  studio->pointer.x, studio->hand.tool));
    }
}

static bool press(Studio *studio, int button, AsError *error) {
    const bool is_left = button == SDL_BUTTON_LEFT;
    if (is_left && (studio->help_shown || studio->prompt.kind != PROMPT_CLOSED)) {
        studio->help_shown = false;
        studio->prompt.kind = PROMPT_CLOSED;
    } else if (is_left && !studio_points_at_scene(studio)) {
        click_panel(studio);
    } else if (button == SDL_BUTTON_MIDDLE || (is_left && studio->ctrl_held)) {
        studio->drag = (Drag){.kind = DRAG_PANS, .button = button};
        camera_input_grip(studio);
    } else if ((is_left || button == SDL_BUTTON_RIGHT) && studio->shift_held &&
               stencil_input_can_hold(studio)) {
        studio->drag =
            (Drag){.kind = is_left ? DRAG_MOVES_STENCIL : DRAG_TURNS_STENCIL, .button = button};
        return stencil_input_hold(studio, error);
    } else if (is_left) {
        studio_start_spraying(studio);
    }
    return true;
}

bool mouse_input_let_go(Studio *studio, AsError *error) {
    hand_press(&studio->hand, false);
    studio->drag = (Drag){0};
    return stencil_input_let_go(studio, error);
}

bool mouse_input_button(Studio *studio, const SDL_MouseButtonEvent *button, AsError *error) {
    point_at(studio, button->x, button->y);
    studio_aim(studio);
    if (button->state == SDL_PRESSED) {
        return studio->drag.kind != DRAG_NONE || press(studio, button->button, error);
    }
    if (button->button == SDL_BUTTON_LEFT) {
        hand_press(&studio->hand, false);
    }
    if (button->button != studio->drag.button) {
        return true;
    }
    studio->drag = (Drag){0};
    return stencil_input_let_go(studio, error);
}

bool mouse_input_wheel(Studio *studio, double notches, AsError *error) {
    const bool sizes_stencil = !studio->ctrl_held && stencil_input_can_hold(studio) &&
                               (studio->shift_held || studio->holds_stencil);
    if (sizes_stencil) {
        if (!stencil_input_hold(studio, error)) {
            return false;
        }
        stencil_input_resize(studio, notches);
    } else if (studio->ctrl_held || studio->run->scene->def.model == AS_MODEL_CLASSIC) {
        camera_input_zoom(studio, notches);
    } else {
        hand_move_back(&studio->hand, -notches);
    }
    return true;
}
