// What the mouse does. A drag keeps the meaning that it had when its button went down.
#pragma once

#include "app/window/studio.h"

#include <SDL.h>

void mouse_input_move(Studio *studio, const SDL_MouseMotionEvent *motion);
bool mouse_input_button(Studio *studio, const SDL_MouseButtonEvent *button, AsError *error);
bool mouse_input_wheel(Studio *studio, double notches, AsError *error);
bool mouse_input_let_go(Studio *studio, AsError *error); // of the trigger and of any drag
