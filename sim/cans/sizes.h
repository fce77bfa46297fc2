// Droplet sizes on the host: measured distributions on their way to the kernels, and percentiles.
#pragma once

#include "sim/cans/can.h"
#include "sim/device/memory.h"

void as_write_size_knots(const AsCanDef *def, const AsNozzle *nozzle, AsSizeKnot *knots);

// Packs all cans' distributions into one buffer, and tells each can where its own lies.
bool as_pack_size_tables(AsDevice *device, const AsSimDef *def, AsCan *cans, AsBuffer *knots,
                         AsError *error);
