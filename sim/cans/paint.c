#include "sim/cans/paint.h"

#include "sim/base/color.h"
#include "sim/base/hash.h"

// Sets the sub-step of a can that has no speed or no flow, and so no jet.
#define STILL_ORIGIN_DISTANCE 0.03

// A fan's thrust is shared among as many jets as fit side by side, and a jet spreads this wide.
#define NARROWEST_JET_DEG 20

#define THIN_RATE 5e5
#define FULLY_SPREAD_RATE 6e6
// Of the scatter that gusts give, as a standard deviation. It is a sixth of the variance.
#define PATCH_SHARE 0.42

static double squared(double x) {
    return x * x;
}

static double solvent_share(const AsCanDef *can) {
    return fmax(1 - can->solids - can->propellant, 0);
}

AsParcelLoad as_parcel_load(const AsSimDef *scene, const AsCanDef *can) {
    if (scene->model == AS_MODEL_CLASSIC || can->rate == 0) {
        return (AsParcelLoad){0};
    }
    const double grams = can->flow_g_s / can->rate;
    return (AsParcelLoad){.solids_mm3 =
                              1e6 * can->flow_g_s * can->solids / (can->solids_density * can->rate),
                          .solids_g = grams * can->solids,
                          .solvent_g = grams * solvent_share(can),
                          .propellant_g = grams * can->propellant,
                          .solvent_mm3 = 1e6 * grams * solvent_share(can) / can->solvent_density};
}

// From the axis to the rim of a cone, on the unit sphere.
static double chord_of(double full_angle_deg) {
    return 2 * sin(full_angle_deg * AS_PI / 720);
}

// Rosin-Rammler sizes are kept within these bounds, in µm: the usual ones, unless they would cut
// off more than the tail at one end.
#define USUAL_SMALLEST 1.0
#define USUAL_LARGEST 300.0
#define VERY_SMALLEST 0.1
#define VERY_LARGEST 2000.0
#define TAIL 0.005

static double size_with_share_below(const AsCanDef *can, double share) {
    const double size = can->dv50_um * pow(-log2(1 - share), 1 / can->size_spread);
    return fmax(fmin(size, VERY_LARGEST), VERY_SMALLEST);
}

static void set_sizes(AsNozzle *nozzle, const AsCanDef *can) {
    if (can->diameter_um > 0) {
        nozzle->smallest = (float)can->diameter_um;
        return;
    }
    const bool measured = can->size_rows > 0;
    const double smallest = measured ? can->size_table[0].diameter_um
                                     : fmin(USUAL_SMALLEST, size_with_share_below(can, TAIL));
    const double largest = measured ? can->size_table[can->size_rows - 1].diameter_um
                                    : fmax(USUAL_LARGEST, size_with_share_below(can, 1 - TAIL));
    const double classes_per_octave = (AS_SIZE_CLASSES - 1) / log2(largest / smallest);
    nozzle->smallest = (float)smallest;
    nozzle->octaves_per_class = (float)(1 / classes_per_octave);
    nozzle->knots = (uint32_t)can->size_rows;
    if (!measured) {
        nozzle->median_class = (float)(classes_per_octave * log2(can->dv50_um / smallest));
        nozzle->class_spread = (float)(classes_per_octave / can->size_spread);
    }
}

// A plain ellipse's places along the fan have a variance of 1/4.
double as_reach_of_jets(const AsCanDef *can) {
    const double variance =
        squared(can->fan_split) + squared(1 - can->fan_split) / (2 * can->fan_beta + 1);
    return fmax(sqrt(4 * variance) * chord_of(can->fan_deg) - chord_of(can->cone_deg), 0);
}

double as_jets_in_fan(const AsCanDef *can) {
    return 1 + as_reach_of_jets(can) / fmax(chord_of(can->cone_deg), chord_of(NARROWEST_JET_DEG));
}

static void set_fan(AsNozzle *nozzle, const AsCanDef *can) {
    if (can->fan_deg == 0) {
        return;
    }
    nozzle->fan_reach = (float)(chord_of(can->fan_deg) - chord_of(can->cone_deg));
    nozzle->fan_taper = (float)(1 / (can->fan_beta - 0.5) - 1);
    nozzle->fan_split = (float)can->fan_split;
    if (as_fan_is_shaped(nozzle)) { // it stays a fan, though no wider than its cone
        nozzle->fan_reach = fmaxf(nozzle->fan_reach, 1e-9f);
    }
}

static AsNozzle nozzle_of(const AsAirDef *air, const AsCanDef *can) {
    const double thrust = 1e-3 * can->flow_g_s * can->speed / as_jets_in_fan(can);
    const double strength =
        sqrt(3 * (sqrt(2) - 1) / AS_PI) / AS_JET_SPREAD * sqrt(thrust / air->density);
    // Sub-steps grow with the distance from the origin. In still air they must start short enough
    // for a fine droplet, which stops within a millimetre.
    const double launch_scale = air->jet ? strength / can->speed : 3e-4;
    const double origin_distance = thrust > 0 ? launch_scale : STILL_ORIGIN_DISTANCE;
    const double solids_volume = can->solids / can->solids_density;
    const double solvent_volume = solvent_share(can) / can->solvent_density;
    AsNozzle nozzle = {
        .jet = {air->jet ? (float)strength : 0.0f, (float)(0.25 * origin_distance)},
        .origin_distance = (float)origin_distance,
        .speed = (float)can->speed,
        .cone_versine = (float)(2 * squared(sin(can->cone_deg * AS_PI / 720))),
        .core_share = (float)cbrt(solids_volume / (solids_volume + solvent_volume)),
        .solvent_density = (float)can->solvent_density,
        .core_density = (float)(can->solids_density - can->solvent_density),
        .evaporation = (float)(1e12 * can->evaporation),
    };
    set_fan(&nozzle, can);
    set_sizes(&nozzle, can);
    return nozzle;
}

// A jet's strength, and with it the distance to its origin, go by the root of its thrust.
AsNozzle as_throttled(AsNozzle nozzle, double flow_share) {
    const float scale = nozzle.jet.strength > 0 ? (float)sqrt(flow_share) : 1.0f;
    nozzle.jet.strength *= scale;
    nozzle.jet.nearest *= scale;
    nozzle.origin_distance *= scale;
    return nozzle;
}

// A thin spray needs most drops to lose its grain. Dense ones have little noise to lose, so each
// doubling of the rate halves their drops.
static uint32_t drops_of(const AsSimDef *scene, const AsCanDef *can) {
    if (scene->part_count == 0 && can->rate <= THIN_RATE) {
        return AS_MOST_DROPS;
    }
    uint32_t drops = AS_USUAL_DROPS;
    while (drops > 1 && can->rate * drops > FULLY_SPREAD_RATE * AS_USUAL_DROPS) {
        drops /= 2;
    }
    return drops;
}

AsPaint as_paint_of(const AsSimDef *scene, const AsCanDef *can) {
    if (scene->model == AS_MODEL_CLASSIC) {
        return (AsPaint){.velocity = as_narrow(can->velocity)};
    }
    const AsNozzle nozzle = nozzle_of(&scene->air, can);
    return (AsPaint){
        .nozzle = nozzle,
        .first_size_bin = (float)(AS_SIZE_BINS_PER_OCTAVE * log2((double)nozzle.smallest)),
        .size_bins_per_class = AS_SIZE_BINS_PER_OCTAVE * nozzle.octaves_per_class,
        .drops = drops_of(scene, can),
        .patch_share = (float)(PATCH_SHARE *
                               pow(fmin(drops_of(scene, can) / (double)AS_USUAL_DROPS, 1), 0.25))};
}

static AsPigment spray_pigment(const AsSimDef *scene, const AsCanDef *can, double texel_size) {
    const double film_um =
        1e-3 * as_parcel_load(scene, can).solids_mm3 / squared(texel_size) / drops_of(scene, can);
    const double solvent = solvent_share(can) / can->solvent_density;
    const double patience = can->dry_s * AS_FRAMES_PER_SECOND / 120; // keeps drying within 1 %
    return (AsPigment){
        .film_um = film_um,
        .mixture = as_mixture_of(as_color_to_linear(can->color), (float)(film_um / can->hiding_um)),
        .drying_s = (float)(can->dry_s * film_um / AS_DRYING_COAT_UM),
        .swell = (float)(1 + solvent * can->solids_density / can->solids),
        .log2_viscosity = (float)log2(can->viscosity),
        .solids_density = (float)can->solids_density,
        .solvent_density = (float)can->solvent_density,
        .patience = (uint32_t)fmin(can->dry_s > 0 ? patience : INFINITY, AS_MOST_PATIENCE)};
}

static AsPigment classic_pigment(const AsSimDef *scene, const AsCanDef *can) {
    const AsVec3 color = as_color_to_linear(can->color);
    const AsVec3 srgb = {as_linear_to_srgb(color.x), as_linear_to_srgb(color.y),
                         as_linear_to_srgb(color.z)};
    const float weight = (float)fmin(0 - log2(1 - scene->blend), 100);
    return (AsPigment){.mixture = {weight, weight, as_scale(srgb, weight)},
                       .patience = AS_MOST_PATIENCE};
}

AsPigment as_pigment_of(const AsSimDef *scene, const AsCanDef *can, double texel_size) {
    AsPigment pigment = scene->model == AS_MODEL_CLASSIC ? classic_pigment(scene, can)
                                                         : spray_pigment(scene, can, texel_size);
    uint64_t id = AS_EMPTY_HASH;
    as_hash_words(&id, &pigment, sizeof pigment);
    pigment.id = id;
    return pigment;
}

AsAtmosphere as_atmosphere_of(const AsSimDef *scene, const AsBasis *model_basis) {
    AsVec3 wind = as_narrow(as_direction_in(model_basis, scene->air.wind));
    wind.z = fabsf(wind.z) > 1e-6f * as_length(wind) ? wind.z : 0.0f; // rounding, on a slanted wall
    const AsPaperDef *paper = &scene->paper;
    const AsVec3 drift = {wind.x, wind.y, paper->enabled ? as_max(wind.z, 0.0f) : wind.z};
    return (AsAtmosphere){
        .gravity = as_narrow(as_direction_in(model_basis, scene->gravity)),
        .wind = wind,
        .drift = as_choose(scene->air.model == AS_AIR_SOLVED, as_vec3(0, 0, 0), drift),
        .wall = {as_narrow(as_point_in(model_basis, paper->center)),
                 AS_REACH_PER_DIAGONAL * (float)hypot(paper->width, paper->height)},
        .turbulence = (float)scene->air.turbulence,
        .stokes_time = (float)(1e-12 / (18 * scene->air.viscosity)),
        .reynolds = (float)(1e-6 * scene->air.density / scene->air.viscosity),
    };
}
