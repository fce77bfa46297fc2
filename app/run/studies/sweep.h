// as_sweep, for a caller that has read the axes and the outputs already.
#pragma once

#include "app/run/outputs.h"
#include "sim/studies.h"
#include "sim/study/sweep_plan.h"

// `outputs` has the frame limit of each run, and a report at most.
bool sweep_run(const AsSceneSource *source, const SweepPlan *plan, const Outputs *outputs,
               AsListener listener, AsError *error);
