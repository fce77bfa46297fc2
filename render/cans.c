#include "render/cans.h"

#include "render/shading/can.h"
#include "sim/base/color.h"
#include "sim/base/vector.h"

// A can's own frame in the world. The axes are unit vectors.
typedef struct Pose {
    vec3s origin, x, y, z;
    float scale;
} Pose;

float as_can_magnification(AsModel model, double paper_width, double paper_height) {
    return model == AS_MODEL_CLASSIC ? (float)fmax(1.0, 0.5 * fmax(paper_width, paper_height)) : 1;
}

vec3s as_can_up(AsModel model, vec3s paper_up) {
    return model == AS_MODEL_CLASSIC ? (vec3s){{0, 1, 0}} : paper_up;
}

static Pose pose_of(const AsLens *lens, const AsCanState *state, vec3s up, float scale) {
    Pose pose = {.z = as_glm_of_vector(state->direction), .scale = scale};
    if (!(glms_vec3_norm(pose.z) > 0.5f)) {
        pose.z = (vec3s){{1, 0, 0}}; // a classic can with no velocity points nowhere
    }
    pose.y = as_upright(pose.z, up);
    pose.x = glms_vec3_cross(pose.y, pose.z);
    pose.origin =
        as_glm_step(as_glm_from(lens->origin, state->position), pose.z, -AS_CAN_CAP_RADIUS * scale);
    return pose;
}

static vec3s to_world(const Pose *pose, float x, float y, float z) {
    vec3s point = as_glm_step(pose->origin, pose->x, x * pose->scale);
    point = as_glm_step(point, pose->y, y * pose->scale);
    return as_glm_step(point, pose->z, z * pose->scale);
}

static AsVec3 turned_into(const Pose *pose, vec3s v) {
    return as_vec3(glms_vec3_dot(v, pose->x), glms_vec3_dot(v, pose->y), glms_vec3_dot(v, pose->z));
}

// Of the part of the can between two heights.
static AsRect can_bounds(const AsLens *lens, const Pose *pose, float top, float bottom) {
    vec3s corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = to_world(pose, i & 1 ? AS_CAN_RADIUS : -AS_CAN_RADIUS, i & 2 ? top : bottom,
                              i & 4 ? AS_CAN_RADIUS : -AS_CAN_RADIUS);
    }
    return as_lens_bounds(lens, corners, 8);
}

// Rays that graze the body lie in two planes through the eye. An eye within the body's radius of
// the axis sees nothing of its side, and the ramps stay zero.
static void find_flanks(AsCanSprite *sprite, const AsLens *lens, const Pose *pose) {
    const AsVec3 eye = sprite->eye;
    const float tangent2 = eye.x * eye.x + eye.z * eye.z - AS_CAN_RADIUS * AS_CAN_RADIUS;
    if (!(tangent2 > 0.0f)) {
        return;
    }
    const float unit = 1.0f / (tangent2 * pose->scale);
    const vec3s inward =
        as_glm_step(glms_vec3_scale(pose->x, -eye.x * unit), pose->z, -eye.z * unit);
    const vec3s across = glms_vec3_cross(inward, pose->y);
    const float distance = hypotf(eye.x, eye.z);
    const vec3s middle = glms_vec3_scale(inward, AS_CAN_RADIUS / distance);
    const float cosine = sqrtf(tangent2) / distance;
    sprite->flanks[0] = as_lens_ray_along(lens, as_glm_step(middle, across, cosine));
    sprite->flanks[1] = as_lens_ray_along(lens, as_glm_step(middle, across, -cosine));
    sprite->rim_nearness = as_lens_ray_along(lens, inward);
}

// Where a point's shadow falls on the wall, as x and y, and its height above the wall, as z.
static vec3s cast_on_wall(const AsPaperView *paper, vec3s point) {
    const vec3s offset = glms_vec3_sub(point, as_glm_of(paper->center));
    const float height = fmaxf(glms_vec3_dot(offset, as_glm_of(paper->normal)), 0.0f);
    return (vec3s){{glms_vec3_dot(offset, as_glm_of(paper->right)) + 0.15f * height,
                    glms_vec3_dot(offset, as_glm_of(paper->up)) - 0.35f * height, height}};
}

static AsShadow shadow_of(const AsLens *lens, const AsPaperView *paper, const Pose *pose) {
    const vec3s from = cast_on_wall(paper, to_world(pose, 0, AS_CAN_SHOULDER, 0));
    const vec3s to = cast_on_wall(paper, to_world(pose, 0, AS_CAN_BOTTOM + AS_CAN_RADIUS, 0));
    const float radius = AS_CAN_RADIUS * pose->scale;
    const float reach = 1.3f * radius + 0.08f * from.z;

    vec3s corners[4];
    for (int i = 0; i < 4; i++) {
        const float x = i & 1 ? fmaxf(from.x, to.x) + reach : fminf(from.x, to.x) - reach;
        const float y = i & 2 ? fmaxf(from.y, to.y) + reach : fminf(from.y, to.y) - reach;
        corners[i] = as_glm_step(as_glm_step(as_glm_of(paper->center), as_glm_of(paper->right), x),
                                 as_glm_of(paper->up), y);
    }
    return (AsShadow){.rect = as_lens_bounds(lens, corners, 4),
                      .x = from.x,
                      .y = from.y,
                      .along_x = to.x - from.x,
                      .along_y = to.y - from.y,
                      .reach = reach,
                      .darkness = 0.55f * radius / reach};
}

static AsCanSprite sprite_of(const AsLens *lens, const AsPaperView *paper, const Pose *pose,
                             AsColor color) {
    const AsVec3 eye =
        turned_into(pose, glms_vec3_divs(glms_vec3_sub(lens->eye, pose->origin), pose->scale));
    // The mist's depth is not kept, but a can's own lies ahead of its nozzle.
    const float facing = as_normalize(eye).z;
    return (AsCanSprite){.rect = can_bounds(lens, pose, AS_CAN_TOP, AS_CAN_BOTTOM),
                         .head = can_bounds(lens, pose, AS_CAN_TOP, AS_CAN_SHOULDER),
                         .foot = eye.y < AS_CAN_BOTTOM
                                     ? can_bounds(lens, pose, AS_CAN_BOTTOM, AS_CAN_BOTTOM)
                                     : (AsRect){0},
                         .eye = eye,
                         .ray_x = as_lens_ray_along(lens, glms_vec3_divs(pose->x, pose->scale)),
                         .ray_y = as_lens_ray_along(lens, glms_vec3_divs(pose->y, pose->scale)),
                         .ray_z = as_lens_ray_along(lens, glms_vec3_divs(pose->z, pose->scale)),
                         .light = turned_into(pose, as_lens_lamp(lens)),
                         .color = as_color_to_linear(color),
                         .depth = as_lens_depth(lens, to_world(pose, 0, 0.5f * AS_CAN_BOTTOM, 0)),
                         .behind_mist = as_smooth_step(2.0f * facing),
                         .opacity = 1.0f,
                         .peephole = {.radius = -1.0f, .per_edge_width = 1.0f},
                         .shadow = shadow_of(lens, paper, pose)};
}

// Opens a hole where the can would hide the ring's place, and makes all of it faint when it is seen
// from behind or fills the picture, since it then stands before the painting.
static void see_through(AsCanSprite *sprite, const AsLens *lens, const Pose *pose,
                        const AsRing *ring) {
    const float from_behind =
        glms_vec3_dot(pose->z, glms_vec3_normalize(glms_vec3_sub(pose->origin, lens->eye)));
    const float share_of_height = -AS_CAN_BOTTOM * pose->scale * lens->focal_pixels /
                                  (fmaxf(sprite->depth, 1e-6f) * (float)lens->height);
    sprite->opacity = (1.0f - 0.45f * as_smooth_step(10.0f * (from_behind - 0.88f))) *
                      as_smooth_step(4.0f * (0.75f - share_of_height));
    sprite->shadow.darkness *= sprite->opacity;
    if (sprite->opacity == 0.0f) {
        sprite->rect = sprite->shadow.rect = (AsRect){0};
    }

    const vec3s spot = as_glm_from(lens->origin, ring->center);
    const float depth = as_lens_depth(lens, spot);
    if (ring->radius > 0 && depth > 0.0f) {
        const vec2s pixel = as_lens_pixel(lens, spot);
        sprite->peephole =
            (AsPeephole){pixel.x, pixel.y, (float)ring->radius * lens->focal_pixels / depth,
                         40.0f / (float)lens->height};
    }
}

// Roughly where a can paints; of no size if it points away.
static AsRing spot_on_wall(const AsLens *lens, const AsPaperView *paper, const Pose *pose) {
    const float approach = -glms_vec3_dot(pose->z, as_glm_of(paper->normal));
    if (!paper->enabled || approach < 0.1f) {
        return (AsRing){0};
    }
    const float distance = cast_on_wall(paper, pose->origin).z / approach;
    const vec3s spot = as_glm_step(pose->origin, pose->z, distance);
    return (AsRing){.center = as_vector_mix(lens->origin, 1, (AsVector){spot.x, spot.y, spot.z}, 1),
                    .radius = 0.15 * distance};
}

int as_place_cans(const AsSim *sim, const AsViewStyle *style, const AsLens *lens,
                  AsCanSprite *sprites) {
    const AsInfo info = as_sim_info(sim);
    const AsPaperView paper = as_sim_paper_view(sim);
    const float scale = as_can_magnification(info.model, paper.width, paper.height);
    const vec3s up = as_can_up(info.model, as_glm_of(paper.up));

    int count = 0;
    for (int can = 0; can < info.can_count; can++) {
        AsCanState state = as_sim_can_state(sim, can);
        const bool in_hand = style->hand.shown && style->hand.can == can;
        if (in_hand) {
            state.position = style->hand.position;
            state.direction = as_vector_unit(style->hand.direction, state.direction);
        } else if (state.steered || (style->plays_take && !state.spraying)) {
            continue;
        }
        const Pose pose = pose_of(lens, &state, up, scale);
        AsCanSprite sprite = sprite_of(lens, &paper, &pose, state.color);
        find_flanks(&sprite, lens, &pose);
        if (in_hand) {
            see_through(&sprite, lens, &pose, &style->ring);
        } else if (style->plays_take) {
            const AsRing spot = spot_on_wall(lens, &paper, &pose);
            see_through(&sprite, lens, &pose, &spot);
        }
        if (style->heat_map || !paper.enabled) {
            sprite.shadow.rect = (AsRect){0}; // on the heat map it would pass for a thinner film
        }

        // An insertion sort, because qsort may allocate and need not keep equals in order.
        int slot = count++;
        for (; slot > 0 && sprites[slot - 1].depth < sprite.depth; slot--) {
            sprites[slot] = sprites[slot - 1];
        }
        sprites[slot] = sprite;
    }
    return count;
}
