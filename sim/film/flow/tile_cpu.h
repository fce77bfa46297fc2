// One tile of a pass on one CPU thread, compiled once for each instruction set.
#pragma once

#include "sim/film/flow/views.h"

typedef void AsFlowWork(AsFlowPass pass, const AsFlowing *flow, uint32_t slot);
AsFlowWork as_flow_tile_portable, as_flow_tile_avx2, as_flow_tile_avx512;
