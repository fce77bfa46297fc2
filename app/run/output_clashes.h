// Finds out, before a run, whether one of its outputs would replace another or an input.
#pragma once

#include "app/run/output_kinds.h"

// Inputs are the config and every file that it or an override names, whether or not it is read. A
// series and a take count with every file that they may come to have.
bool output_clashes_check(const Outputs *outputs, const AsScene *scene, AsError *error);
