// Places the preview ring on the picture.
#pragma once

#include "render/lens.h"

AsRingSprite as_place_ring(const AsRing *ring, const AsLens *lens);
