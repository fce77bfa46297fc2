// Fits the stencil and the photograph to the paper's texels.
#pragma once

#include "sim/film/paper.h"

// Gives `paper->stencil` a new mask, which is empty if there is no stencil. The old one is the
// caller's to destroy.
bool as_cut_stencil(AsPaper *paper, AsDevice *device, const AsPaperDef *def, AsError *error);

uint64_t as_photo_fingerprint(const AsPhoto *photo); // 0 for none
bool as_print_photo(AsPaper *paper, AsDevice *device, const AsPhoto *photo, AsError *error);
