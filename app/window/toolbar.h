// The bar along the bottom of the window: colours and caps to click, and the commonest keys.
#pragma once

#include "app/window/studio.h"

int toolbar_height(const AsFont *font);
void toolbar_draw(const Studio *studio, AsPicture picture);

bool toolbar_is_under_pointer(const Studio *studio);
Tool toolbar_tool_under_pointer(const Studio *studio); // the hand's own, away from any button
