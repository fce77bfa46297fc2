// The bar along the bottom of the window: colours and caps to click, and the commonest keys.
#pragma once

#include "app/window/hand.h"
#include "render/annotate/text.h"

int toolbar_height(const AsFont *font);

// `hand` is NULL where nothing can be painted by hand.
void toolbar_draw(AsPicture picture, const AsFont *font, const Palette *palette, const Hand *hand);

// Away from any swatch and cap, it is `tool` itself.
Tool toolbar_tool_at(const AsFont *font, const Palette *palette, double x, Tool tool);
bool toolbar_opens_mixer_at(const AsFont *font, double x);
