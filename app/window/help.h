// The list of controls that ? brings up.
#ifndef APP_HELP_H
#define APP_HELP_H

#include "render/annotate/text.h"

void help_draw(AsPicture picture, const AsFont *font);

#endif
