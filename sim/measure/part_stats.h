// The film's figures for one part.
#pragma once

#include "sim/measure/film_stats.h"
#include "sim/measure/part_pattern.h"

typedef struct PartStats {
    AsPartInfo info;
    double gauge_mm;
    Readings readings;
    Readings front, back; // a closed part has only a front
    bool has_sides; // that are told apart: it is open, and film_facing has not chosen its face
    PartPattern pattern;
    double solids_mm3;          // on the whole part, measured or not
    double transfer_efficiency; // its share of all the solids emitted
} PartStats;

// The first with film_facing or film_size, or else the first; never a mask. -1 if there is none.
int leading_part(const AsScene *scene);

// Those of its thicker side if it has sides, or else all.
const Readings *part_leading_readings(const PartStats *stats);

// After a failure the readings are NaN.
bool part_stats_measure(const AsScene *scene, AsSim *sim, int part, PartStats *stats,
                        AsError *error);
