#include "sim/scene/gauge/part_gauge.h"

#include "sim/base/error.h"
#include "sim/base/host.h"
#include "sim/base/vector.h"
#include "sim/scene/gauge/wetness_sum.h"

#include <stdlib.h>

#define FACINGS 6
#define SPARE_BYTES ((uint64_t)96 << 20) // for the other results, a report's pictures among them
#define FIRST_SLOTS 1024
#define CUBE_BITS 20
#define LEAST_POOL 0.5     // of the gauge's area; a cube's corner cuts off less, and would be noisy
#define LEAST_LIKENESS 0.5 // the cosine between the normals of pools that may be joined
#define OFF_THE_BOUNDS 1e-3 // of a cube, so that rounding does not split a flat face between two

typedef struct Place {
    int x, y, z, facing;
    bool back;
} Place;

// Sums over facets, each times its area.
typedef struct Pool {
    uint64_t key; // 0 in a free slot
    Place place;
    double area, film;
    AsVector middle, normal;
    double height; // of each facet's plane over the origin
    AsWetness wetness;
    double joined_area, joined_film; // of the slivers that it has taken in
    const struct Pool *joined;
    int number; // of its reading
} Pool;

struct PartGauge {
    PartArea area;
    Pool *slots; // a hash table; NULL once memory has run out
    size_t slot_count, used;
    uint64_t spare_bytes; // to leave free
    double side, solids_mm3;
};

double part_gauge_mm(const FilmSpec *spec, const AsPartInfo *info) {
    const double extent = fmax(info->high.x - info->low.x,
                               fmax(info->high.y - info->low.y, info->high.z - info->low.z));
    return fmax(spec->gauge_mm, 1000 * fmax(2 * info->cell_size, ldexp(extent, 1 - CUBE_BITS)));
}

static uint64_t key_of(Place place) {
    const uint64_t cube =
        ((uint64_t)place.x << CUBE_BITS | (uint64_t)place.y) << CUBE_BITS | (uint64_t)place.z;
    return cube << 4 | (uint64_t)place.back << 3 | (uint64_t)(place.facing + 1);
}

// The pool of that key, or the free slot for it.
static Pool *find(const PartGauge *gauge, uint64_t key) {
    const uint64_t mixed = (key ^ key >> 29) * 0x9e3779b97f4a7c15U;
    size_t slot = (size_t)(mixed >> 32) & (gauge->slot_count - 1);
    while (gauge->slots[slot].key != 0 && gauge->slots[slot].key != key) {
        slot = (slot + 1) & (gauge->slot_count - 1);
    }
    return &gauge->slots[slot];
}

static void grow(PartGauge *gauge) {
    const PartGauge old = *gauge;
    gauge->slot_count *= 2;
    const bool fits = gauge->slot_count * sizeof(Pool) + gauge->spare_bytes <= as_host_free_bytes();
    gauge->slots = fits ? calloc(gauge->slot_count, sizeof *gauge->slots) : NULL;
    for (size_t i = 0; gauge->slots && i < old.slot_count; i++) {
        if (old.slots[i].key != 0) {
            *find(gauge, old.slots[i].key) = old.slots[i];
        }
    }
    free(old.slots);
}

static int facing_of(AsVector normal) {
    const int axis = as_nearest_axis(normal);
    return 2 * axis + (as_vector_dot(normal, as_axis(axis)) > 0);
}

// From 1, which leaves room for a neighbour.
static int cube_of(const PartGauge *gauge, double distance) {
    return (int)(fmax(distance, 0) / gauge->side + 1 + OFF_THE_BOUNDS);
}

static Place place_of(const PartGauge *gauge, const AsFacet *facet) {
    const AsVector offset = as_vector_sub(facet_middle(facet), gauge->area.low);
    return (Place){cube_of(gauge, offset.x), cube_of(gauge, offset.y), cube_of(gauge, offset.z),
                   facing_of(facet->normal), facet->back};
}

static void add_facet(void *context, const AsFacet *facet) {
    PartGauge *gauge = context;
    gauge->solids_mm3 += 1000 * facet->area_m2 * facet->film_um;
    if (!gauge->slots || !part_area_holds(&gauge->area, facet)) {
        return;
    }
    const Place place = place_of(gauge, facet);
    Pool *pool = find(gauge, key_of(place));
    gauge->used += pool->key == 0;
    pool->key = key_of(place);
    pool->place = place;
    pool->area += facet->area_m2;
    pool->film += facet->area_m2 * facet->film_um;
    pool->wetness = wetness_with(pool->wetness, facet->wetness, facet->area_m2);
    pool->middle = as_vector_mix(pool->middle, 1, facet_middle(facet), facet->area_m2);
    pool->normal = as_vector_mix(pool->normal, 1, facet->normal, facet->area_m2);
    pool->height += facet->area_m2 * as_vector_dot(facet_middle(facet), facet->normal);
    if (2 * gauge->used > gauge->slot_count) {
        grow(gauge);
    }
}

static bool is_sliver(const PartGauge *gauge, const Pool *pool) {
    return pool->area < LEAST_POOL * gauge->side * gauge->side;
}

// Infinite if the two face different ways.
static double squared_gap(const Pool *a, const Pool *b) {
    const AsVector gap = as_vector_mix(a->middle, 1 / a->area, b->middle, -1 / b->area);
    const bool is_alike = as_vector_dot(a->normal, b->normal) > LEAST_LIKENESS * a->area * b->area;
    return is_alike ? as_vector_dot(gap, gap) : (double)INFINITY;
}

static void join_nearest(const PartGauge *gauge, Pool *sliver) {
    Pool *nearest = NULL;
    double least = INFINITY;
    for (int i = 0; i < 27 * FACINGS; i++) {
        const Place at = sliver->place;
        const Place place = {at.x + i % 3 - 1, at.y + i / 3 % 3 - 1, at.z + i / 9 % 3 - 1, i / 27,
                             at.back};
        Pool *pool = find(gauge, key_of(place));
        if (!is_sliver(gauge, pool) && squared_gap(sliver, pool) < least) {
            least = squared_gap(sliver, pool);
            nearest = pool;
        }
    }
    if (nearest) {
        nearest->joined_area += sliver->area;
        nearest->joined_film += sliver->film;
        sliver->joined = nearest;
    }
}

static PartGauge *fill_pools(const PartArea *area, const FilmSpec *spec, uint64_t spare_bytes,
                             AsError *error) {
    PartGauge *gauge = malloc(sizeof *gauge);
    if (!gauge) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    *gauge = (PartGauge){.area = *area,
                         .slots = calloc(FIRST_SLOTS, sizeof(Pool)),
                         .slot_count = FIRST_SLOTS,
                         .spare_bytes = spare_bytes,
                         .side = part_gauge_mm(spec, &area->info) / 1000};
    const bool was_read = as_sim_part_facets(area->sim, area->part, add_facet, gauge, error);
    if (!was_read || !gauge->slots) {
        if (was_read) {
            as_refuse(
                error, "film", AS_NO_CAN, "gauge_mm",
                "readings of %.3g mm over a part of %.3g m² do not fit in the %.3g GB that are "
                "free; raise gauge_mm, or measure less with the part's film_size",
                1000 * gauge->side, area->info.area_m2, (double)as_host_free_bytes() / 1e9);
        }
        part_gauge_destroy(gauge);
        return NULL;
    }
    return gauge;
}

// A pool has a cell at least, and the table has up to six slots for each while it grows.
bool part_gauge_check_memory(const PartArea *area, const FilmSpec *spec, AsError *error) {
    if (6 * sizeof(Pool) * area->info.cells + SPARE_BYTES <= as_host_free_bytes()) {
        return true;
    }
    PartGauge *trial = fill_pools(area, spec, SPARE_BYTES, error);
    const bool fits = trial != NULL;
    part_gauge_destroy(trial);
    return fits;
}

PartGauge *part_gauge_create(const PartArea *area, const FilmSpec *spec, AsError *error) {
    PartGauge *gauge = fill_pools(area, spec, 0, error);
    if (!gauge) {
        return NULL;
    }
    int readings = 0;
    for (Pool *pool = gauge->slots; pool < gauge->slots + gauge->slot_count; pool++) {
        if (pool->key != 0 && is_sliver(gauge, pool)) {
            join_nearest(gauge, pool);
        }
        pool->number = readings;
        readings += pool->key != 0 && !pool->joined;
    }
    return gauge;
}

void part_gauge_destroy(PartGauge *gauge) {
    if (gauge) {
        free(gauge->slots);
        free(gauge);
    }
}

static double film_of(const Pool *pool) {
    return (pool->film + pool->joined_film) / (pool->area + pool->joined_area);
}

// The middle of a convex pool lies inside the solid, below its facets' planes. Going out along the
// mean normal until it is level with them on average reaches the surface, or just beyond.
static PartReading reading_of(const Pool *pool) {
    const AsVector middle = as_vector_mix(pool->middle, 1 / pool->area, pool->middle, 0);
    const AsVector normal = as_vector_unit(pool->normal, as_axis(2));
    const double flatness = as_vector_length(pool->normal) / pool->area;
    const double depth = pool->height / pool->area / flatness - as_vector_dot(middle, normal);
    return (PartReading){.film_um = film_of(pool),
                         .area_mm2 = 1e6 * (pool->area + pool->joined_area),
                         .middle = middle,
                         .normal = normal,
                         .back = pool->place.back,
                         .wetness = wetness_with((AsWetness){0}, pool->wetness, 1 / pool->area),
                         .flatness = flatness,
                         .outside = as_vector_mix(middle, 1, normal, fmax(depth, 0))};
}

void part_gauge_visit(const PartGauge *gauge, PartReadingVisitor *visit, void *context) {
    for (const Pool *pool = gauge->slots; pool < gauge->slots + gauge->slot_count; pool++) {
        if (pool->key != 0 && !pool->joined) {
            const PartReading reading = reading_of(pool);
            visit(context, &reading);
        }
    }
}

bool part_readings_visit(const AsScene *scene, AsSim *sim, int part, PartReadingVisitor *visit,
                         void *context, AsError *error) {
    const PartArea area = part_area_of(scene, sim, part);
    PartGauge *gauge = part_gauge_create(&area, &scene->film, error);
    if (!gauge) {
        return false;
    }
    part_gauge_visit(gauge, visit, context);
    part_gauge_destroy(gauge);
    return true;
}

static const Pool *pool_of(const PartGauge *gauge, const AsFacet *facet) {
    const Pool *pool = find(gauge, key_of(place_of(gauge, facet)));
    return pool->joined ? pool->joined : pool;
}

double part_gauge_film_um(const PartGauge *gauge, const AsFacet *facet) {
    return part_area_holds(&gauge->area, facet) ? film_of(pool_of(gauge, facet)) : NAN;
}

int part_gauge_reading_number(const PartGauge *gauge, const AsFacet *facet) {
    return part_area_holds(&gauge->area, facet) ? pool_of(gauge, facet)->number : NOT_MEASURED;
}

double part_gauge_solids_mm3(const PartGauge *gauge) {
    return gauge->solids_mm3;
}
