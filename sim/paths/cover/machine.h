// What the machine that carries the gun can do.
#pragma once

#include "sim/sim.h"

typedef struct MachineLimits {
    double speed, acceleration; // of the nozzle
    double turn_deg_s;
    double clearance; // that the nozzle keeps from parts and the wall, or AS_AUTO
} MachineLimits;

// About those of a painting robot.
#define DEFAULT_MACHINE                                                                            \
    ((MachineLimits){.speed = 2, .acceleration = 20, .turn_deg_s = 450, .clearance = AS_AUTO})
