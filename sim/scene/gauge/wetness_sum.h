#pragma once

#include "sim/sim.h"

static inline AsWetness wetness_with(AsWetness sum, AsWetness more, double times) {
    return (AsWetness){sum.wet_um + times * more.wet_um, sum.wettest_um + times * more.wettest_um,
                       sum.drying_s + times * more.drying_s, sum.run_mm + times * more.run_mm};
}
