// What the model gives across a pass: simulated, or sketched in closed form.
#pragma once

#include "sim/study/brush/profile.h"

#define CURVE_POINTS 120

// The share of the gun's solids that lands, for each metre across the pass. The points lie evenly
// about the paint's middle, and span three of the measured pass's widths.
typedef struct BrushCurve {
    double step;
    double share_per_m[CURVE_POINTS];
} BrushCurve;

double brush_curve_at(const BrushCurve *curve, double offset);

// Gravity makes an upright fan lopsided, and nothing says which way the measured positions run. A
// lean of 1 keeps the curve, -1 mirrors it, and 0 makes it even, as a level fan's is.
void brush_curve_lean(BrushCurve *curve, double lean);

// The gun faces a bare wall in the scene's air, with its fan across the travel. No parcel affects
// another, so a pass is a still gun's spot, summed along the travel.
bool brush_curve_spray(const AsSimDef *scene, const AsCanDef *gun, const BrushPass *pass,
                       int parcels, BrushCurve *curve, AsError *error);

// What the air does to a fan, roughly.
typedef struct Flight {
    double stretch; // of the fan's angle
    double scatter; // a standard deviation, as a share of the distance
    double slant;   // a parcel at the angle a lands cos(a)^slant as often as one in the middle
} Flight;

// Straight rays, blurred, whose shares add up to 1. It takes microseconds.
BrushCurve brush_curve_sketch(const AsCanDef *gun, Flight flight, const BrushPass *pass);
