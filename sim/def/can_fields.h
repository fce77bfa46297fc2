// Every number in an AsCanDef, once. as_can_def_default, as_sim_def_check, the config reader, --set
// and the reference page are all made from these rows, so a new setting is a field in sim.h and a
// row here. Each row is
//
//     ROW(field, type, default, least, most, how a config writes it: see
//     sim/scene/settings_table.c)
//
// `least` and `most` are what the engine can compute with, for a vector its length; the default is
// always allowed. A config's range is narrower where that catches a slip, such as a density in
// g/cm³.
#pragma once

#define AS_SHARED_CAN_FIELDS(ROW)                                                                  \
    ROW(position, VECTOR, ((AsVector){0, 0, 0.25}), 0, 2e30, A_PLACE,                              \
        .help = "Where the nozzle is")                                                             \
    ROW(color, COLOR, ((AsColor){220, 30, 40}), 0, 0, .help = "Colour of the paint")               \
    ROW(rate, REAL, model == AS_MODEL_SPRAY ? 1e5 : 1e4, 0, AS_MAX_RATE, FROM(0, AS_MAX_RATE),     \
        OR_WORD("auto", AS_AUTO), .unit = "1/s",                                                   \
        .help = "Particles emitted; more are smoother, not thicker. Auto suits film.target_um")    \
    ROW(max_particles, COUNT, 0, 0, INFINITY, FROM(1, 1e15), OR_WORD("auto", 0),                   \
        .help = "Most particles in the air at once; auto is enough for the rate")                  \
    ROW(start_s, REAL, 0, 0, 1e30, FROM(0, MAX_TIME_S), .unit = "s",                               \
        .help = "When spraying starts")                                                            \
    ROW(stop_s, REAL, INFINITY, can->start_s, INFINITY, FROM(0, MAX_TIME_S),                       \
        OR_WORD("never", INFINITY), .unit = "s", .help = "When spraying stops")                    \
    ROW(max_age_s, REAL, AS_AUTO, 1e-12, 1e6, ABOVE(0, 3600), OR_WORD("scene", AS_AUTO),           \
        .unit = "s", .help = "The life of this can's particles, in place of the simulation's")

#define AS_SPRAY_CAN_FIELDS(ROW)                                                                   \
    ROW(direction, VECTOR, ((AsVector){0, 0, -1}), 0, INFINITY, A_DIRECTION,                       \
        .help = "Where the nozzle points")                                                         \
    ROW(speed, REAL, 30, 0, 1e6, FROM(0, 1000), .unit = "m/s",                                     \
        .help = "Speed of the droplets at the nozzle")                                             \
    ROW(cone_deg, REAL, 20, 0, 180, FROM(0, 180), .unit = "degrees",                               \
        .help = "Full angle of the spray, or a fan's narrow angle")                                \
    ROW(fan_deg, REAL, 0, 0, 180, FROM(0, 180), OR_WORD("round", 0), .unit = "degrees",            \
        .help = "The wide angle of an elliptical fan; at least cone_deg")                          \
    ROW(fan_beta, REAL, 1.5, 0.6, 20, FROM(0.6, 20),                                               \
        .help = "The paint along a fan: 1 is even, 1.5 an ellipse, and 3 or more a bell")          \
    ROW(fan_split, REAL, 0, 0, 0.9, FROM(0, 0.9), .is_share = true,                                \
        .help = "Splits a fan into two lobes: 0.4 flattens a bell, and 0.5 gives two peaks")       \
    ROW(roll_deg, REAL, 0, -1e9, 1e9, FROM(-360, 360), .unit = "degrees",                          \
        .help = "Turns the fan anticlockwise, seen from behind the can; at 0 it is upright")       \
    ROW(flow_g_s, REAL, 0.8, 0, 1e6, ABOVE(0, 1000), .unit = "g/s",                                \
        .help = "Mass leaving the can, propellant included")                                       \
    ROW(dv50_um, REAL, 55, 1, 300, FROM(1, 300), .unit = "µm",                                     \
        .help = "Droplet diameter below which half of the volume lies")                            \
    ROW(size_spread, REAL, 2.2, 0.5, 1000, FROM(1, 20),                                            \
        .help = "Rosin-Rammler exponent; higher is more uniform")                                  \
    ROW(diameter_um, REAL, 0, 0.1, 2000, FROM(0.1, 2000), OR_WORD("unset", 0), .unit = "µm",       \
        .help = "One size for all droplets, in place of the distribution")                         \
    ROW(solids, REAL, 0.2, 1e-6, 1, FROM(1e-6, 1), .is_share = true,                               \
        .help = "Share of the mass that stays as dry film")                                        \
    ROW(propellant, REAL, 0.3, 0, 1, FROM(0, 1), .is_share = true,                                 \
        .help = "Share of the mass that turns to gas at the nozzle")                               \
    ROW(solids_density, REAL, 1400, 1, 1e5, FROM(100, 25000), .unit = "kg/m³",                     \
        .help = "Density of the dry film")                                                         \
    ROW(solvent_density, REAL, 830, 1, 1e5, FROM(100, 25000), .unit = "kg/m³",                     \
        .help = "Density of the solvent")                                                          \
    ROW(evaporation, REAL, 3e-9, 0, 1, FROM(0, 1e-5), .unit = "m²/s",                              \
        .help = "How fast a droplet's squared diameter shrinks")                                   \
    ROW(hiding_um, REAL, 30, 1e-3, 1e6, FROM(0.1, 10000), .unit = "µm",                            \
        .help = "The dry film that hides black")                                                   \
    ROW(viscosity, REAL, 0.1, 1e-4, 1e9, FROM(0.001, 1e6), .unit = "Pa s",                         \
        .help = "Viscosity of the paint as it lands; thinner paint runs sooner")                   \
    ROW(dry_s, REAL, 60, 0, 1e12, FROM(0, 1e12), .unit = "s",                                      \
        .help = "Drying time of a coat of 25 µm; twice the film takes twice as long")

#define AS_CLASSIC_CAN_FIELDS(ROW)                                                                 \
    ROW(velocity, VECTOR, ((AsVector){0, 0, -3}), 0, 2e30, FROM(-1000, 1000), .unit = "m/s",       \
        .help = "Velocity with which every particle starts")                                       \
    ROW(radius, REAL, 0.05, 0, 1e30, FROM(0, MAX_COORDINATE), .unit = "m",                         \
        .help = "Size of the ball in which particles start")                                       \
    ROW(burst, COUNT, 0, 0, 1e18, FROM(0, 1e12),                                                   \
        .help = "Particles in the outer shell of one burst; makes the default rate 0")
