// The cans that as_run_steer has taken over.
#pragma once

#include "sim/scene/live_scene.h"

bool steering_follow(const LiveScene *live, AsSim *sim, AsError *error); // before each step
bool steering_is_over(const LiveScene *live, double now_s);              // no can moves or sprays
const char *steering_sprayer(const LiveScene *live); // a can whose trigger is held, or NULL
