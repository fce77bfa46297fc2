#include "render/air/streaks.h"

#include "render/air/jet_span.h"
#include "render/lens.h"
#include "sim/base/random.h"
#include "sim/base/vector.h"

#include <stdlib.h>

enum {
    JET_TRACERS = 640, // that the spraying cans share
    LONE_JET_TRACERS = 400,
    TRACERS = JET_TRACERS + 360, // the rest are the wind's
    TRAIL = 12,                  // places
    LIFE = 70,                   // strides, at most
    STRIDES_TO_FILL = 36,        // for a picture with none shortly before it
    LONGEST_GAP = 32,            // in frames, after which they begin again
    WIND = -1                    // in place of a can
};

static const float fastest_stride = 0.03f; // of a tracer's scale
static const float far_away = 100;         // m; the air there is the wind

typedef struct Tracer {
    AsVec3 trail[TRAIL]; // newest first
    uint32_t colors[TRAIL];
    int length; // 0 is no tracer
    int life;   // strides to go, after which the trail runs out
    int can;
    float scale; // of the flow that it is in, in metres
} Tracer;

struct AsStreaks {
    Tracer tracers[TRACERS];
    AsJetSpan jets[AS_MAX_CANS]; // of no length if the can is not spraying
    int spraying[AS_MAX_CANS], spraying_count;
    AsVec3 wind;
    bool has_begun;
    uint64_t frame;
    uint32_t draws;
    AsVector places[TRACERS + 1], velocities[TRACERS + 1];
};

AsStreaks *as_streaks_create(void) {
    return calloc(1, sizeof(AsStreaks));
}

static float random_unit(AsStreaks *streaks) {
    return as_random_unit(0, streaks->draws++);
}

static AsVec3 random_in_cube(AsStreaks *streaks) { // from -1 to 1
    const float x = random_unit(streaks), y = random_unit(streaks), z = random_unit(streaks);
    return as_vec3(2 * x - 1, 2 * y - 1, 2 * z - 1);
}

// Half start in the jet, and half in the air that it draws in and sends off.
static void seed_by_jet(AsStreaks *streaks, Tracer *tracer) {
    const AsJetSpan *jet = &streaks->jets[tracer->can];
    const float along = jet->length * (0.1f + random_unit(streaks));
    const float spread = random_unit(streaks) < 0.5f ? 0.16f * along : 0.45f * jet->length;
    tracer->trail[0] = as_add_scaled(as_add_scaled(jet->nozzle, jet->axis, along),
                                     random_in_cube(streaks), spread);
    tracer->scale = jet->length;
}

// Upwind of the subject, since they drift on from there.
static void seed_in_wind(AsStreaks *streaks, AsBounds subject, Tracer *tracer) {
    const AsVec3 half = as_scale(as_sub(subject.high, subject.low), 0.5f);
    const AsVec3 at = random_in_cube(streaks);
    const AsVec3 offset = {at.x * half.x, at.y * half.y, at.z * half.z};
    const AsVec3 stray = as_sub(random_in_cube(streaks), as_normalize(streaks->wind));
    tracer->scale = 2.5f * as_length(half);
    tracer->trail[0] =
        as_add_scaled(as_add(as_add(subject.low, half), offset), stray, 0.25f * tracer->scale);
}

// Leaves the slot empty if nothing blows for it.
static void seed(AsStreaks *streaks, const AsObstacles *obstacles, int slot) {
    Tracer *tracer = &streaks->tracers[slot];
    if (slot < JET_TRACERS && slot < LONE_JET_TRACERS * streaks->spraying_count) {
        tracer->can = streaks->spraying[slot % streaks->spraying_count];
        seed_by_jet(streaks, tracer);
    } else if (slot >= JET_TRACERS && as_air_level(as_length(streaks->wind)) > AS_STILL_AIR_LEVEL) {
        tracer->can = WIND;
        seed_in_wind(streaks, obstacles->subject, tracer);
    } else {
        return;
    }
    tracer->length = as_height_over_wall(obstacles, tracer->trail[0]) > 0;
    tracer->life = TRAIL + (int)((LIFE - TRAIL) * random_unit(streaks));
}

// By the least turn that takes one axis to the other: a reflection in each of two planes.
static AsVec3 carried(AsVec3 place, const AsJetSpan *from, const AsJetSpan *to) {
    const AsVec3 offset = as_sub(place, from->nozzle), both = as_add(from->axis, to->axis);
    const AsVec3 mirrored =
        as_add_scaled(offset, both, -2 * as_dot(offset, both) / as_dot(both, both));
    return as_add(to->nozzle, as_add_scaled(mirrored, to->axis, 2 * as_dot(offset, from->axis)));
}

// A trail is cut off where it would be carried through a surface.
static void carry(Tracer *tracer, const AsObstacles *obstacles, const AsJetSpan *from,
                  const AsJetSpan *to) {
    if (!(from->length > 0 && to->length > 0 && as_dot(from->axis, to->axis) > 0)) {
        tracer->life = 0;
        return;
    }
    const bool has_moved = !as_vector_same(as_widen(from->nozzle), as_widen(to->nozzle)) ||
                           !as_vector_same(as_widen(from->axis), as_widen(to->axis));
    for (int i = 0; has_moved && i < tracer->length; i++) {
        const AsVec3 before = tracer->trail[i];
        tracer->trail[i] = carried(before, from, to);
        const bool is_an_end = i == 0 || i == tracer->length - 1;
        if (is_an_end && as_free_share(obstacles, before, tracer->trail[i]) < 1) {
            tracer->length = i;
        }
    }
}

static void follow_cans(AsStreaks *streaks, const AsSim *sim, const AsObstacles *obstacles) {
    AsJetSpan jets[AS_MAX_CANS] = {0};
    const int can_count = as_sim_info(sim).can_count;
    streaks->spraying_count = 0;
    for (int can = 0; can < can_count; can++) {
        if (as_sim_can_state(sim, can).spraying) {
            jets[can] = as_jet_span(sim, obstacles, can);
            streaks->spraying[streaks->spraying_count++] = can;
        }
    }
    for (Tracer *tracer = streaks->tracers; tracer < streaks->tracers + TRACERS; tracer++) {
        if (tracer->length > 0 && tracer->can != WIND) {
            carry(tracer, obstacles, &streaks->jets[tracer->can], &jets[tracer->can]);
        }
    }
    memcpy(streaks->jets, jets, sizeof jets);
}

// A tracer ends at a surface, and in air that is as good as still.
static void stride(Tracer *tracer, const AsObstacles *obstacles, AsVec3 velocity) {
    const float speed = as_length(velocity), level = as_air_level(speed);
    const float distance = fastest_stride * tracer->scale * as_clamp(0.25f + level, 0.15f, 1);
    const AsVec3 next = as_add_scaled(tracer->trail[0], velocity, distance / speed);
    if (!(tracer->life > 0 && level > AS_STILL_AIR_LEVEL) ||
        as_free_share(obstacles, tracer->trail[0], next) < 1) {
        tracer->life = 0;
        tracer->length--;
        return;
    }
    memmove(tracer->trail + 1, tracer->trail, (TRAIL - 1) * sizeof *tracer->trail);
    memmove(tracer->colors + 1, tracer->colors, (TRAIL - 1) * sizeof *tracer->colors);
    tracer->trail[0] = next;
    tracer->colors[0] = as_ink_color(as_air_color(level));
    tracer->length += tracer->length < TRAIL;
    tracer->life--;
}

static bool stride_all(AsStreaks *streaks, AsSim *sim, const AsObstacles *obstacles,
                       AsError *error) {
    const AsVector origin = as_sim_origin(sim);
    size_t count = 0;
    for (int slot = 0; slot < TRACERS; slot++) {
        const Tracer *tracer = &streaks->tracers[slot];
        if (tracer->length == 0) {
            seed(streaks, obstacles, slot);
        }
        if (tracer->length > 0) {
            streaks->places[count++] = as_world_of(origin, as_glm_of(tracer->trail[0]));
        }
    }
    streaks->places[count] = as_vector_mix(origin, 1, as_widen(obstacles->paper.normal), far_away);
    if (!as_sim_read_air(sim, streaks->places, count + 1, streaks->velocities, error)) {
        return false;
    }
    const AsVector *velocity = streaks->velocities;
    for (Tracer *tracer = streaks->tracers; tracer < streaks->tracers + TRACERS; tracer++) {
        if (tracer->length > 0) {
            stride(tracer, obstacles, as_narrow(*velocity++));
        }
    }
    streaks->wind = as_narrow(*velocity);
    return true;
}

bool as_streaks_follow(AsStreaks *streaks, AsSim *sim, const AsObstacles *obstacles,
                       AsError *error) {
    const uint64_t frame = as_sim_info(sim).frame;
    int strides = frame != streaks->frame;
    if (!streaks->has_begun || frame - streaks->frame > LONGEST_GAP) { // or the clock went back
        memset(streaks, 0, sizeof *streaks);
        strides = STRIDES_TO_FILL;
    }
    streaks->has_begun = true;
    streaks->frame = frame;
    follow_cans(streaks, sim, obstacles);
    bool ok = true;
    for (int i = 0; ok && i < strides; i++) {
        ok = stride_all(streaks, sim, obstacles, error);
    }
    return ok;
}

// A trail fades towards its tail, which shows the way that the air goes.
void as_streaks_draw(const AsStreaks *streaks, const AsEasel *easel) {
    const float width = 1.3f * as_easel_line_width(easel);
    for (const Tracer *tracer = streaks->tracers; tracer < streaks->tracers + TRACERS; tracer++) {
        AsMark ahead = as_mark_at(easel, tracer->trail[0]);
        for (int i = 1; i < tracer->length; i++) {
            const AsMark behind = as_mark_at(easel, tracer->trail[i]);
            const AsInk ink = {tracer->colors[i - 1],
                               (uint32_t)(256 * (tracer->length - i) / (TRAIL - 1))};
            as_easel_line(easel, behind, ahead, width, ink);
            ahead = behind;
        }
    }
}
