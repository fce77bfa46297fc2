#include "sim/scene/gauge/part_meter.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

typedef struct Share {
    uint32_t cell, reading;
    double area_mm2;
} Share;

struct PartMeter {
    PartArea area;
    PartGauge *gauge; // only while the meter is made
    PartReading *readings;
    Share *shares;
    size_t reading_count, reading_room, share_count, share_room;
    double *film_um; // of each cell; NULL once memory has run out
};

static bool note_room(PartMeter *meter, bool has_room) {
    if (!has_room) {
        free(meter->film_um);
        meter->film_um = NULL;
    }
    return meter->film_um != NULL;
}

static void add_reading(void *context, const PartReading *reading) {
    PartMeter *meter = context;
    if (note_room(meter,
                  AS_MAKE_ROOM(meter->readings, meter->reading_room, meter->reading_count + 1))) {
        meter->readings[meter->reading_count++] = *reading;
    }
}

static void add_share(void *context, const AsFacet *facet) {
    PartMeter *meter = context;
    const int reading = part_gauge_reading_number(meter->gauge, facet);
    if (reading != NOT_MEASURED &&
        note_room(meter, AS_MAKE_ROOM(meter->shares, meter->share_room, meter->share_count + 1))) {
        meter->shares[meter->share_count++] =
            (Share){facet->cell, (uint32_t)reading, 1e6 * facet->area_m2};
    }
}

static bool fill(PartMeter *meter, const FilmSpec *spec, AsError *error) {
    meter->gauge = part_gauge_create(&meter->area, spec, error);
    if (!meter->gauge) {
        return false;
    }
    meter->film_um = calloc(meter->area.info.cells + 1, sizeof *meter->film_um);
    part_gauge_visit(meter->gauge, add_reading, meter);
    const bool ok = as_sim_part_facets(meter->area.sim, meter->area.part, add_share, meter, error);
    part_gauge_destroy(meter->gauge);
    meter->gauge = NULL;
    return ok &&
           (meter->film_um || as_fail(error, AS_BAD_INPUT, "the readings do not fit in memory"));
}

PartMeter *part_meter_create(const AsScene *scene, AsSim *sim, int part, AsError *error) {
    PartMeter *meter = malloc(sizeof *meter);
    if (!meter) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    *meter = (PartMeter){.area = part_area_of(scene, sim, part)};
    if (!fill(meter, &scene->film, error)) {
        part_meter_destroy(meter);
        return NULL;
    }
    return meter;
}

void part_meter_destroy(PartMeter *meter) {
    if (meter) {
        free(meter->readings);
        free(meter->shares);
        free(meter->film_um);
        free(meter);
    }
}

bool part_meter_visit(PartMeter *meter, PartReadingVisitor *visit, void *context, AsError *error) {
    if (!as_sim_read_part_film(meter->area.sim, meter->area.part, meter->film_um, error)) {
        return false;
    }
    for (size_t i = 0; i < meter->reading_count; i++) {
        meter->readings[i].film_um = 0;
    }
    for (size_t i = 0; i < meter->share_count; i++) {
        const Share share = meter->shares[i];
        meter->readings[share.reading].film_um += share.area_mm2 * meter->film_um[share.cell];
    }
    for (size_t i = 0; i < meter->reading_count; i++) {
        meter->readings[i].film_um /= meter->readings[i].area_mm2;
        visit(context, &meter->readings[i]);
    }
    return true;
}
