// The mean air that a parcel meets: its can's jet, turned aside by the nearest surface, and the
// wind. Every sub-step asks as_air_at, so that is the one place to change the flow.
#pragma once

#include "sim/air/jet.h"

typedef struct AsAtmosphere {
    AsVec3 gravity;
    float wind_x, wind_y;
    float turbulence;
    float stokes_time; // s for each kg/m3 and um2: 1e-12 / (18 viscosity)
    float reynolds;    // for each um and m/s
} AsAtmosphere;

// A point, as the air sees it. Upwards is along the nearest surface's normal.
typedef struct AsAirPlace {
    AsVec3 from_origin, axis; // of the jet
    float height;             // above the surface
    float radius_up, axis_up; // the upward parts of the first two
} AsAirPlace;

AS_INLINE AsAir as_air_at(const AsAtmosphere *atmosphere, AsJet jet, AsAirPlace place) {
    AsAir air = as_jet_air(jet, place.axis, place.from_origin, place.height, place.radius_up,
                           place.axis_up);
    air.velocity.x += atmosphere->wind_x;
    air.velocity.y += atmosphere->wind_y;
    return air;
}
