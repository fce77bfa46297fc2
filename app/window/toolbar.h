// The bar along the bottom of the window: colours and caps to click, and the commonest keys.
#pragma once

#include "app/window/hand.h"
#include "render/annotate/text.h"

int toolbar_height(const AsFont *font);
void toolbar_draw(AsPicture picture, const AsFont *font, const Hand *hand); // NULL without a hand
Tool toolbar_tool_at(const AsFont *font, double x,
                     Tool tool); // `tool` itself, away from any button
