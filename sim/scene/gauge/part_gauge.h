// Gauge readings on a part. Its facets are pooled in cubes of the gauge's size, apart for each side
// and for each way that they face, so that the two sides of a sheet never mix.
#pragma once

#include "sim/scene/gauge/part_area.h"

typedef struct PartGauge PartGauge;

typedef struct PartReading {
    double film_um, area_mm2;
    AsVector middle, normal;
    bool back;
    AsWetness wetness;
    double flatness;  // the length of its mean normal: 1 if it is flat
    AsVector outside; // its middle, moved out of the solid if it bulges
} PartReading;

typedef void PartReadingVisitor(void *context, const PartReading *reading);

double part_gauge_mm(const FilmSpec *spec, const AsPartInfo *info); // as used: two cells at least

// For before a run, so that it does not end with no memory to measure it.
bool part_gauge_check_memory(const PartArea *area, const FilmSpec *spec, AsError *error);

PartGauge *part_gauge_create(const PartArea *area, const FilmSpec *spec, AsError *error);
void part_gauge_destroy(PartGauge *gauge); // takes NULL

void part_gauge_visit(const PartGauge *gauge, PartReadingVisitor *visit, void *context);

// The same without a gauge to keep. For one part and one FilmSpec the readings always come in the
// same order, whatever the film.
bool part_readings_visit(const AsScene *scene, AsSim *sim, int part, PartReadingVisitor *visit,
                         void *context, AsError *error);

// The reading that a facet is in, or NaN if it is not measured.
double part_gauge_film_um(const PartGauge *gauge, const AsFacet *facet);

#define NOT_MEASURED (-1)

// Its number, in the order in which readings are visited.
int part_gauge_reading_number(const PartGauge *gauge, const AsFacet *facet);

double part_gauge_solids_mm3(const PartGauge *gauge); // on the whole part, measured or not
