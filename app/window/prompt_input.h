// The keys of an open prompt, and what its answer does.
#pragma once

#include "app/window/studio.h"

#include <SDL.h>

bool prompt_input_press_key(Studio *studio, SDL_Keysym key, AsError *error);
