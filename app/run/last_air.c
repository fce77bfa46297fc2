#include "app/run/last_air.h"

#include "render/air/jet_span.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/export/vtk_xml.h"

#include <stdlib.h>

#define MOST_POINTS 500000

static const float margin = 0.05f; // of a jet's length, behind its nozzle and behind the wall

// The nozzle, and as far round where the jet meets a surface as the jet is long.
static AsBounds with_jet(AsBounds region, const AsObstacles *obstacles, AsJetSpan jet) {
    const AsVec3 target = as_add_scaled(jet.nozzle, jet.axis, jet.length);
    for (int corner = 0; corner < 8; corner++) {
        const AsVec3 way = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        const AsVec3 place = as_add_scaled(target, way, jet.length);
        const float too_deep = -as_height_over_wall(obstacles, place) - margin * jet.length;
        region = as_bounds_with(region,
                                as_add_scaled(place, obstacles->paper.normal, as_max(too_deep, 0)));
        region = as_bounds_with(region, as_add_scaled(jet.nozzle, way, margin * jet.length));
    }
    return region;
}

// Takes the cans that spray, or all. Tells whether there are any.
static bool find_region(LastAir *air, const AsSim *sim, bool takes_all) {
    AsBounds region = AS_NO_BOUNDS;
    const int can_count = as_sim_info(sim).can_count;
    for (int can = 0; can < can_count; can++) {
        if (takes_all || as_sim_can_state(sim, can).spraying) {
            region = with_jet(region, &air->obstacles, as_jet_span(sim, &air->obstacles, can));
        }
    }
    const bool has_found = region.low.x <= region.high.x;
    air->region = has_found ? region : air->region;
    air->has_region = air->has_region || has_found;
    return has_found;
}

// An odd number of points each way puts one in the middle, and so on a lone can's axis.
static void lay_grid(AirGrid *grid, AsBounds region, AsVector origin) {
    const AsVector half = as_widen(as_scale(as_sub(region.high, region.low), 0.5f));
    const double halves[] = {half.x, half.y, half.z};
    grid->spacing = 2 * as_vector_length(half) / 1000;
    do {
        grid->spacing *= 1.01;
        for (int axis = 0; axis < 3; axis++) {
            grid->size[axis] = 1 + 2 * (int)ceil(halves[axis] / grid->spacing);
        }
    } while (air_grid_points(grid) > MOST_POINTS);
    const AsVector middle = as_vector_mix(as_widen(region.low), 0.5, as_widen(region.high), 0.5);
    const AsVector steps = {grid->size[0] - 1, grid->size[1] - 1, grid->size[2] - 1};
    grid->origin = as_vector_mix(as_vector_mix(origin, 1, middle, 1), 1, steps, -grid->spacing / 2);
}

// A layer at a time. `places` has room for two.
static bool read_layers(LastAir *air, AsSim *sim, AsVector *places, AsError *error) {
    AirGrid *grid = &air->grid;
    const int columns = grid->size[0], count = columns * grid->size[1];
    AsVector *velocities = places + count;
    size_t point = 0;
    for (int layer = 0; layer < grid->size[2]; layer++) {
        for (int i = 0; i < count; i++) {
            const int row = i / columns;
            places[i] =
                as_vector_mix(grid->origin, 1, (AsVector){i % columns, row, layer}, grid->spacing);
        }
        if (!as_sim_read_air(sim, places, (size_t)count, velocities, error)) {
            return false;
        }
        for (int i = 0; i < count; i++, point++) {
            const AsVec3 place = as_narrow(as_vector_sub(places[i], as_sim_origin(sim)));
            grid->solid[point] = as_height_over_wall(&air->obstacles, place) < 0 ||
                                 as_is_in_part(&air->obstacles, place);
            vtk_store_vector(grid->velocities[point],
                             grid->solid[point] ? (AsVector){0} : velocities[i]);
        }
    }
    return true;
}

static bool read_grid(LastAir *air, const Result *result, AsError *error) {
    AirGrid *grid = &air->grid;
    // A can that has not sprayed, or only between two frames, still tells where to look.
    if (!air->has_region && !find_region(air, result->sim, true)) {
        air->region = air->obstacles.subject;
    }
    lay_grid(grid, air->region, as_sim_origin(result->sim));
    grid->time_s = (double)result->frames / AS_FRAMES_PER_SECOND;
    grid->velocities =
        grid->velocities ? grid->velocities : malloc(MOST_POINTS * sizeof *grid->velocities);
    grid->solid = grid->solid ? grid->solid : malloc(MOST_POINTS);
    AsVector *places = malloc(2 * (size_t)grid->size[0] * (size_t)grid->size[1] * sizeof *places);
    const bool ok = grid->velocities && grid->solid && places
                        ? read_layers(air, result->sim, places, error)
                        : as_fail(error, AS_FAILED, "out of memory for the air");
    free(places);
    return ok;
}

// A drawing lifts its pen thousands of times, and only the last is worth a reading.
static bool will_spray_again(const AsSimDef *def, double now_s, double end_s) {
    for (const AsCanDef *can = def->cans; can < def->cans + def->can_count; can++) {
        for (size_t row = can->path_rows; row > 1 && can->path[row - 2].time_s > now_s; row--) {
            const AsPathRow *from = &can->path[row - 2];
            if (from->trigger && can->rate != 0 &&
                fmax(from->time_s, can->start_s) < fmin(from[1].time_s, fmin(can->stop_s, end_s))) {
                return true;
            }
        }
    }
    return false;
}

bool last_air_follow(LastAir *air, const Result *result, AsError *error) {
    air->obstacles = as_obstacles_of(result->sim);
    const uint64_t emitted = as_sim_totals(result->sim).particles.emitted;
    const bool was_spraying = air->was_spraying || emitted > air->emitted;
    air->emitted = emitted;
    air->was_spraying = find_region(air, result->sim, false);
    if (!was_spraying) {
        return true;
    }
    air->is_kept = !air->was_spraying &&
                   !will_spray_again(&result->scene->def,
                                     (double)result->frames / AS_FRAMES_PER_SECOND, air->end_s);
    return !air->is_kept || read_grid(air, result, error);
}

bool last_air_write(LastAir *air, const Result *result, FILE *stream, AsError *error) {
    if (!air->is_kept) {
        air->obstacles = as_obstacles_of(result->sim);
        find_region(air, result->sim, false);
        if (!read_grid(air, result, error)) {
            return false;
        }
    }
    write_air_vti(&air->grid, result, stream);
    return true;
}

void last_air_destroy(LastAir *air) {
    free(air->grid.velocities);
    free(air->grid.solid);
}
