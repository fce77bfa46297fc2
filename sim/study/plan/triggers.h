// Decides where the trigger is on. A fit may ask for any dwell, but a piece is either off or takes
// at least as long as the machine needs, and a valve cannot flutter.
#pragma once

#include "sim/study/plan/fit.h"

#define SHORTEST_TRIGGER_S 0.04 // for which it stays on, or off within a pass

// Narrows the pieces' bounds to that, and fits the dwells again. False if memory runs out.
bool triggers_decide(const DwellFit *fit);
