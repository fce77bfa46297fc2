// The film's part in a frame: wet paint flows, hits become film, and that is shown and logged.
#pragma once

#include "sim/world/state.h"

AsFilmRules as_rules_of(const AsSim *sim);
uint64_t as_rules_fingerprint(const AsSim *sim); // with the stencil
AsCoating as_coating_of(const AsSim *sim); // what kernels see, before a pass adds its own part

bool as_flow_film(AsSim *sim, AsError *error);

// After an undo the film is made again over some frames. Whatever reads it must call this first.
bool as_catch_up(AsSim *sim, AsError *error);
bool as_is_still(AsParticlePass pass, const AsMistView *view); // a picture that waits for that

// These two only queue their passes.
bool as_coat_film(const AsSim *sim, const AsFlight *flight, AsError *error);
bool as_show_film(const AsSim *sim, AsParticlePass pass, const AsMistView *view, AsError *error);

bool as_log_film_hits(AsSim *sim, uint32_t logged, AsError *error); // for undo
