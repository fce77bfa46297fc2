// The spray model of docs/model.md in float64, written for clarity. It includes nothing from the
// product, so that the two do not share mistakes. The wall is the plane z = 0, facing +z.
#pragma once

#include <math.h>
#include <stdbool.h>

#define REF_JET_SPREAD 0.094

typedef struct Vec {
    double x, y, z;
} Vec;

static inline Vec vec_scale(double factor, Vec v) {
    return (Vec){factor * v.x, factor * v.y, factor * v.z};
}

// a + factor * b
static inline Vec vec_along(Vec a, double factor, Vec b) {
    return (Vec){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static inline double vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec vec_cross(Vec a, Vec b) {
    return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec_length(Vec v) {
    return sqrt(vec_dot(v, v));
}

static inline double vec_distance(Vec a, Vec b) {
    return vec_length(vec_along(a, -1, b));
}

// One still can in its air, in SI units but for the cone.
typedef struct RefScene {
    Vec nozzle, axis, gravity, wind;
    double air_density, viscosity, turbulence;
    double discharge, speed, cone_deg, dv50, size_spread;
    double solids, propellant, solids_density, solvent_density, evaporation;
} RefScene;

typedef struct RefAir {
    Vec velocity;
    double distance;    // R, from the jet's origin
    double layer;       // delta
    double half_speed;  // phi
    double wall_factor; // f
} RefAir;

typedef struct RefParcel {
    Vec position, velocity, gust;
    double diameter, core_diameter, age;
} RefParcel;

typedef struct RefRandom {
    unsigned short state[3]; // for erand48
} RefRandom;

// The default can, aimed at the origin from a distance and swung about y.
RefScene ref_scene(double distance, double tilt_deg);

Vec ref_jet_origin(const RefScene *scene);
RefAir ref_air(const RefScene *scene, Vec position, double age);

// The diameter that this share of the sprayed volume lies below.
double ref_diameter(const RefScene *scene, double share);
RefParcel ref_parcel(const RefScene *scene, double diameter, Vec direction);
Vec ref_direction(const RefScene *scene, RefRandom *random);
double ref_stokes_time(const RefScene *scene, const RefParcel *parcel);

// Drag, gravity and evaporation over one step through air of one velocity.
void ref_relax(const RefScene *scene, RefParcel *parcel, Vec air, double step);

// Flies in the jet, with sub-steps `refinement` times shorter than its own rule, until the
// parcel sticks (true) or reaches the age.
bool ref_fly(const RefScene *scene, RefParcel *parcel, double age, double refinement,
             RefRandom *random);

// Flies through still air by fourth-order Runge-Kutta, which shares no scheme with ref_relax.
void ref_fly_converged(const RefScene *scene, RefParcel *parcel, double duration);

// Kubelka-Munk: a paint whose endless coat reflects `paint`, `depth` = scattering * thickness.
double ref_coat(double paint, double under, double depth);
double ref_hiding_depth(double paint);
