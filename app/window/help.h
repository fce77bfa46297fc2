// The list of controls that ? brings up.
#pragma once

#include "render/annotate/text.h"

void help_draw(AsPicture picture, const AsFont *font);
