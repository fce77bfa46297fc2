// Which air a scene has. That goes by its definition alone.
#pragma once

#include "sim/sim.h"

AsAirModel as_air_model_for(const AsSimDef *def); // never auto
