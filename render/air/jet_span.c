#include "render/air/jet_span.h"

#include "sim/base/vector.h"

enum {
    SIGHTS = 7 // the axis, and a ring round it
};

static const float sight_spread = 0.1f;           // radians: a jet's half width
static const float shortest = 0.02f, longest = 3; // m
static const float aimed_at_nothing = 0.4f;

// Several sights keep the length from jumping as the axis passes an edge. The mean leans to the
// nearer surfaces.
AsJetSpan as_jet_span(const AsSim *sim, const AsObstacles *obstacles, int can) {
    const AsCanState state = as_sim_can_state(sim, can);
    const AsVec3 nozzle = as_narrow(as_vector_sub(state.position, as_sim_origin(sim)));
    const AsVec3 axis = as_narrow(state.direction);
    const AsVec3 right = as_square_to(axis), up = as_cross(axis, right);
    float nearness = 0, hits = 0;
    for (int i = 0; i < SIGHTS; i++) {
        const float spread = i > 0 ? sight_spread : 0, turn = (float)i / (SIGHTS - 1);
        const AsVec3 way = as_add_scaled(as_add_scaled(axis, right, spread * as_cos_turns(turn)),
                                         up, spread * as_sin_turns(turn));
        const float share = as_free_share(obstacles, nozzle, as_add_scaled(nozzle, way, longest));
        if (share < 1) {
            nearness += 1 / as_max(share * longest, shortest);
            hits++;
        }
    }
    return (AsJetSpan){nozzle, axis, hits > 0 ? hits / nearness : aimed_at_nothing};
}
