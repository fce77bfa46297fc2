// Which moves of a G-code program spray. G-code has no word for that, and each machine has its own
// way: a switch meant for something else, a pen's height, a servo, or just G1 against G0.
#pragma once

#include "sim/paths/gcode/move.h"
#include "sim/paths/path_settings.h"

// A tool that works below this height touches the work, as a pen does. No gun sprays from so near.
#define PEN_HEIGHT_MM 30

// Finds the rule that the program goes by, or refuses it if that cannot be told.
bool trigger_find_rule(Program *program, TriggerRule *rule, AsError *error);

void trigger_apply(Program *program, TriggerRule rule); // sets each move's `sprays`
const char *trigger_describe(TriggerRule rule);         // "between M3 and M5" and so on
