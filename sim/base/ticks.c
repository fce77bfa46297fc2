#include "sim/base/ticks.h"

#include <math.h>

#define ROUNDING 1e-9

double tick_step(double span, int steps) {
    const double least = span / steps * (1 - ROUNDING);
    const double power = pow(10, floor(log10(least)));
    if (least <= 2 * power) {
        return least <= power ? power : 2 * power;
    }
    return least <= 5 * power ? 5 * power : 10 * power;
}

double tick_top(double highest) {
    if (!(highest > 0)) {
        return 1;
    }
    const double step = tick_step(highest, 8);
    return step * ceil(highest / step - ROUNDING);
}
