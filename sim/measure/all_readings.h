// Each of the gauge's readings: those of the parts, and of the paper unless that is only a
// backdrop.
#pragma once

#include "sim/figures.h"
#include "sim/scene/gauge/part_meter.h"

typedef void ReadingVisitor(void *context, const AsReading *reading);

// What makes the parts' readings quick after the first time. Start from a zeroed one. It serves a
// whole run, as neither the parts nor their gauge can change in one.
typedef struct Meters {
    PartMeter *parts[AS_MAX_PARTS];
} Meters;

void meters_free(Meters *meters);

// For one scene they always come in the same order. `meters` may be NULL.
bool all_readings_visit(const AsScene *scene, AsSim *sim, Meters *meters, ReadingVisitor *visit,
                        void *context, AsError *error);
