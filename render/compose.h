// The compose pass: wall, paper, shadows, parts, mist, cans and ring into pixels. It empties the
// layers.
#pragma once

#include "render/view.h"

void as_compose_portable(const AsFrameView *view, int threads);
void as_compose_avx2(const AsFrameView *view, int threads);
void as_compose_avx512(const AsFrameView *view, int threads);

AS_KERNEL_LAUNCHER void as_launch_compose(AsFrameView view, void *stream);
