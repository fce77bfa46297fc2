// A part's readings, for taking again and again. Which facets make up each is worked out once, and
// after that a reading is a sum over the cells' film.
#pragma once

#include "sim/scene/gauge/part_gauge.h"

typedef struct PartMeter PartMeter;

PartMeter *part_meter_create(const AsScene *scene, AsSim *sim, int part, AsError *error);
void part_meter_destroy(PartMeter *meter); // takes NULL

// As part_readings_visit, to rounding, but a reading's wetness stays as it first was.
bool part_meter_visit(PartMeter *meter, PartReadingVisitor *visit, void *context, AsError *error);
