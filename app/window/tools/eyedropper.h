// Reads the true colour of a surface, without its light, gloss and mist.
#pragma once

#include "render/render.h"

// Bad input if the pick is on neither the paper nor a part.
bool eyedropper_read(AsSim *sim, const AsPick *pick, AsColor *color, AsError *error);
