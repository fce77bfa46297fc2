// A stencil that is held over the paper, drawn see-through where it would lie.
#pragma once

#include "render/render.h"

void stencil_ghost_draw(AsPicture picture, const AsCamera *camera, const AsSim *sim,
                        const AsPaperDef *paper);
