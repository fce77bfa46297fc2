#include "render/air/obstacles.h"

#include "sim/base/vector.h"
#include "sim/geometry/motion/instant.h"

AsBounds as_bounds_with(AsBounds bounds, AsVec3 place) {
    return (AsBounds){as_narrow(as_vector_min(as_widen(bounds.low), as_widen(place))),
                      as_narrow(as_vector_max(as_widen(bounds.high), as_widen(place)))};
}

static AsBounds subject_of(const AsSim *sim, const AsPaperView *paper, AsMoment now) {
    const int part_count = as_sim_info(sim).part_count;
    AsBounds bounds = AS_NO_BOUNDS;
    for (int part = 0; part < part_count; part++) {
        for (int corner = 0; corner < 8; corner++) {
            const AsVector place = as_sim_part_corner(sim, part, corner, now);
            bounds = as_bounds_with(bounds, as_narrow(as_vector_sub(place, as_sim_origin(sim))));
        }
    }
    for (int corner = 0; part_count == 0 && corner < 4; corner++) {
        const AsVec3 side =
            as_add_scaled(paper->center, paper->right, (corner & 1 ? 0.5f : -0.5f) * paper->width);
        bounds = as_bounds_with(
            bounds, as_add_scaled(side, paper->up, (corner & 2 ? 0.5f : -0.5f) * paper->height));
    }
    return bounds;
}

AsObstacles as_obstacles_of(const AsSim *sim) {
    const AsPaperView paper = as_sim_paper_view(sim);
    const AsMoment now = {true, (double)as_sim_info(sim).frame / AS_FRAMES_PER_SECOND};
    return (AsObstacles){paper, as_sim_parts_host_view(sim), now, subject_of(sim, &paper, now)};
}

// The parts are kept in the paper's axes.
static AsVec3 among_parts(const AsPaperView *paper, AsVec3 v) {
    return as_vec3(as_dot(v, paper->right), as_dot(v, paper->up), as_dot(v, paper->normal));
}

float as_height_over_wall(const AsObstacles *obstacles, AsVec3 place) {
    const AsPaperView *paper = &obstacles->paper;
    return paper->enabled ? as_dot(as_sub(place, paper->center), paper->normal) : INFINITY;
}

float as_free_share(const AsObstacles *obstacles, AsVec3 from, AsVec3 to) {
    const float start = as_height_over_wall(obstacles, from);
    const float end = as_height_over_wall(obstacles, to);
    if (start <= 0) {
        return 0;
    }
    const AsTouch touch = as_first_touch_at(&obstacles->parts, among_parts(&obstacles->paper, from),
                                            among_parts(&obstacles->paper, to), obstacles->now);
    return as_min(touch.share, end < 0 ? start / (start - end) : 1);
}

static bool meets_a_bare_side(const AsObstacles *obstacles, AsVec3 from, AsVec3 way) {
    const AsTouch touch =
        as_first_touch_at(&obstacles->parts, from, as_add(from, way), obstacles->now);
    if (touch.triangle == AS_NOWHERE) {
        return false;
    }
    const AsTriangle triangle = as_triangle_at(&obstacles->parts, touch.triangle, obstacles->now);
    return triangle.sides == 1 && as_dot(as_front_normal(&triangle), way) > 0;
}

// From inside, the first surface in any direction shows a side that has no film. So may one that is
// grazed from outside, hence the second look. The direction runs along no face of a box.
bool as_is_in_part(const AsObstacles *obstacles, AsVec3 place) {
    const AsBounds *bounds = &obstacles->subject;
    const AsVec3 way =
        as_scale(as_vec3(0.36f, 0.48f, 0.8f), as_length(as_sub(bounds->high, bounds->low)));
    const AsVec3 from = among_parts(&obstacles->paper, place);
    return meets_a_bare_side(obstacles, from, way) &&
           meets_a_bare_side(obstacles, from, as_scale(way, -1));
}
