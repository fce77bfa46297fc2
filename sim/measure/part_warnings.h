// Warnings about parts and cans that are not where they were meant to be.
#pragma once

#include "sim/measure/part_stats.h"

// Before the run: a part in the wall, or a nozzle that sprays inside one.
void warnings_check_placement(Warnings *warnings, const AsScene *scene, AsSim *sim);

// After it, for a part that has no paint.
void warnings_note_bare_part(Warnings *warnings, const AsScene *scene, const AsSim *sim, int part);

// False, with a warning, if the part's paint is nearly all outside what is measured.
bool warnings_check_measured_paint(Warnings *warnings, const char *name, const PartStats *part);
