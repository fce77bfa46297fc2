// The can that a study is of.
#pragma once

#include "sim/scene/state.h"

int can_named(const AsScene *scene, const char *name, AsError *error); // or AS_NO_CAN

// The one with that name, or the only one if `name` is NULL. Otherwise AS_NO_CAN, with an error
// that speaks of `flag`.
int can_chosen(const AsScene *scene, const char *name, const char *flag, AsError *error);
