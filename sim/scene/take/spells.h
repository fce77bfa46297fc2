// When a scene's cans spray, through all its timed changes and sittings, without running it.
#pragma once

#include "sim/scene/state.h"

typedef struct Spell {
    double from, to; // whole frames, and `to` is past the last; it may be INFINITY
} Spell;

// In order, and apart from each other. Start from a zeroed one, and free `at`.
typedef struct Spells {
    Spell *at;
    size_t count, room;
} Spells;

// Each has a short lead and a tail, in which its paint lands. `with_pauses` gives all the frames
// that are run, up to the last tail.
bool spells_find(Spells *spells, const AsScene *scene, bool with_pauses, AsError *error);
