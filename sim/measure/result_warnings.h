// Warnings about the figures of a finished run.
#pragma once

#include "sim/measure/film_stats.h"

// How many times the rate it would take to bring a reading's noise within bounds; at most 1 if it
// is.
double rate_needed(const Readings *readings, const FilmSpec *spec);

// `surface` is "the paper" or the like.
void warnings_check_wet_film(Warnings *warnings, const FilmSpec *spec, const Readings *readings,
                             const char *surface);

// Drips on the paper are part of the picture, unless a film is specified.
void warnings_check_runs(Warnings *warnings, const FilmSpec *spec, const WetStats *wet,
                         double texel_mm);
void warnings_check_sag(Warnings *warnings, const WetStats *wet, const char *part);

// While most of the spray is on its way, there are no figures to speak of.
bool spray_has_arrived(AsLedger ledger);

void warnings_check_aim(Warnings *warnings, const AsScene *scene, const AsSim *sim);

// `needed` is the most that rate_needed gives for any surface.
void warnings_check_rate(Warnings *warnings, const AsScene *scene, const AsSim *sim, double needed);

void warnings_check_refused(Warnings *warnings, const AsScene *scene, const AsSim *sim);
