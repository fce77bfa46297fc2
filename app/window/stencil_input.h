// Laying, moving and lifting the stencil. To move it, the hand takes it off the paper and holds a
// see-through copy, which it lays down when it lets go. So a drag is two edits of the scene,
// however long it lasts. These show bad input in the window, and fail only when the simulation
// cannot go on.
#pragma once

#include "app/window/studio.h"

bool stencil_input_open(Studio *studio, const char *file, AsError *error);
bool stencil_input_toggle_lifted(Studio *studio, AsError *error);

bool stencil_input_can_hold(const Studio *studio);
bool stencil_input_hold(Studio *studio, AsError *error);   // unless it is held
bool stencil_input_let_go(Studio *studio, AsError *error); // if it is held

// While it is held. The pointer has come from `from`.
void stencil_input_move(Studio *studio, Pointer from);
void stencil_input_turn(Studio *studio, Pointer from);
void stencil_input_resize(Studio *studio, double notches);
void stencil_input_draw(const Studio *studio, AsPicture picture);
