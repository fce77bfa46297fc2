// A tool's full orientation, and how it maps to a path's aims and rolls.
//
// The engine carries a fan from one aim to the next (sim/def/fan.h), and a row's roll turns it from
// there. So the roll that gives a wanted fan depends on all the rows before, and on the paper.
// By default a tool sprays along its +z, and the fan's long axis lies along its y.
#pragma once

#include "sim/base/vector.h"

typedef AsQuaternion Quaternion;

// In the scene. `fan` is the long axis.
typedef struct Orientation {
    AsVector aim, fan;
} Orientation;

// A fan looks the same after half a turn, but a tool does not.
typedef enum FanEnds {
    FAN_ENDS_ALIKE = 180,
    FAN_ENDS_DIFFER = 360
} FanEnds;

// Fills in a roll for each row, so that the fan lies along `fans[row]`, as far as that is square to
// the aim, and turns the short way between rows. A fan that is zero, or along the aim, keeps the
// roll of the row before.
void rolls_from_fans(const AsPathRow *rows, size_t count, const AsPaperDef *paper,
                     const AsVector *fans, FanEnds ends, double *rolls_deg);

// Fills in the unit long axis that the engine gives the fan at each row of the can's path.
void fans_of_path(const AsCanDef *can, const AsPaperDef *paper, AsVector *fans);

Quaternion quaternion_about(AsVector unit_axis, double angle_deg);
Quaternion
quaternion_from_angles(AsVector deg); // about the fixed x, then y, then z, as a part turns
AsVector quaternion_turn(Quaternion turn, AsVector v); // `turn` has any length but zero
Orientation orientation_from_quaternion(Quaternion turn);

// Of the two unit quaternions that mean it, the one nearer to `before`, which may be zero.
// The aim and the fan have any length but zero, and are not parallel.
Quaternion quaternion_from_orientation(Orientation orientation, Quaternion before);
