#include "render/air/slice.h"

#include "render/air/jet_span.h"
#include "render/air/wash.h"
#include "render/lens.h"
#include "sim/base/vector.h"

#include <stdlib.h>

enum {
    NODES = AS_WASH_ROWS * AS_WASH_COLUMNS,
    ARROW_PITCH = 22, // pixels, in a picture of plain height
    MOST_ARROWS = 24, // to each side of the axis
    EASING_FRAMES = 8
};

static const float half_width = 0.9f, longest = 1.8f; // in lengths of the jet
static const float least_length = 0.16f;              // of the height that the camera sees

struct AsSlice {
    int can;
    AsJetSpan jet; // of no length until there has been a can
    uint64_t frame;
    AsVec3 along, across; // from the nozzle to the far edge, and from the axis to a side
    AsVector places[NODES], velocities[NODES];
    float shades[NODES];
    uint32_t inks[AS_WASH_SHADES];
};

static float level_of_shade(int shade) {
    return AS_STILL_AIR_LEVEL + (1 - AS_STILL_AIR_LEVEL) * (float)shade / (AS_WASH_SHADES - 1);
}

// Fast air covers most, and still air nothing.
AsSlice *as_slice_create(void) {
    AsSlice *slice = calloc(1, sizeof *slice);
    for (int shade = 0; slice && shade < AS_WASH_SHADES; shade++) {
        const float level = level_of_shade(shade);
        const float cover = level < 0 ? 0.55f * (1 - level / AS_STILL_AIR_LEVEL)
                                      : as_min(0.55f + 0.6f * level, 0.8f);
        slice->inks[shade] = as_ink_color(as_air_color(level)) | (uint32_t)(256 * cover) << 24;
    }
    return slice;
}

static bool is_spraying(const AsSim *sim, int can) {
    return can < as_sim_info(sim).can_count && as_sim_can_state(sim, can).spraying;
}

// While no can sprays, the slice stays where it was.
static void follow_can(AsSlice *slice, const AsSim *sim, const AsObstacles *obstacles,
                       const AsHand *hand) {
    const AsInfo info = as_sim_info(sim);
    int can = hand->shown && is_spraying(sim, hand->can) ? hand->can : slice->can;
    for (int other = 0; other < info.can_count && !is_spraying(sim, can); other++) {
        can = is_spraying(sim, other) ? other : can;
    }
    const float before = slice->jet.length;
    if (is_spraying(sim, can) || (before == 0 && can < info.can_count)) {
        slice->jet = as_jet_span(sim, obstacles, can);
        if (before > 0 && can == slice->can) {
            const float eased = as_min((float)(info.frame - slice->frame) / EASING_FRAMES, 1);
            slice->jet.length = before + (slice->jet.length - before) * eased;
        }
    }
    slice->can = can;
    slice->frame = info.frame;
}

// It ends where all of it has passed into the wall.
static void lay_plane(AsSlice *slice, const AsObstacles *obstacles, const AsLens *lens) {
    const AsJetSpan *jet = &slice->jet;
    const vec3s axis = as_glm_of(jet->axis);
    const vec3s middle = as_glm_step(as_glm_of(jet->nozzle), axis, jet->length);
    const vec3s normal = as_upright(axis, glms_vec3_sub(lens->eye, middle));
    const float length = as_max(jet->length, least_length * (float)lens->height *
                                                 lens->target_depth / lens->focal_pixels);
    slice->across =
        as_scale(as_cross(jet->axis, as_vec3(normal.x, normal.y, normal.z)), half_width * length);
    const AsVec3 wall = obstacles->paper.normal;
    const float height =
        as_height_over_wall(obstacles, jet->nozzle) + fabsf(as_dot(slice->across, wall));
    const float to_wall = 0.999f * height / as_max(-as_dot(jet->axis, wall), 1e-6f);
    slice->along = as_scale(jet->axis, as_clamp(to_wall, 1e-3f, longest * length));
}

// `along` is from 0 to 1, and `across` from -1 to 1.
static AsVec3 place_on(const AsSlice *slice, float along, float across) {
    return as_add_scaled(as_add_scaled(slice->jet.nozzle, slice->along, along), slice->across,
                         across);
}

// A node behind the wall is lifted onto it, so that the air does not fade before it gets there.
static bool read_nodes(AsSlice *slice, AsSim *sim, const AsObstacles *obstacles, AsError *error) {
    const AsVector origin = as_sim_origin(sim);
    for (int node = 0; node < NODES; node++) {
        const int row = node / AS_WASH_COLUMNS, column = node % AS_WASH_COLUMNS;
        const float root = 2 * (float)column / (AS_WASH_COLUMNS - 1) - 1;
        const AsVec3 place = place_on(slice, (float)row / (AS_WASH_ROWS - 1), root * fabsf(root));
        const float lift = as_max(1e-4f - as_height_over_wall(obstacles, place), 0);
        slice->places[node] =
            as_world_of(origin, as_glm_of(as_add_scaled(place, obstacles->paper.normal, lift)));
    }
    if (!as_sim_read_air(sim, slice->places, NODES, slice->velocities, error)) {
        return false;
    }
    for (int node = 0; node < NODES; node++) {
        const float level = as_air_level(as_length(as_narrow(slice->velocities[node])));
        slice->shades[node] =
            (AS_WASH_SHADES - 1) * (level - AS_STILL_AIR_LEVEL) / (1 - AS_STILL_AIR_LEVEL);
    }
    return true;
}

static void paint_speeds(const AsSlice *slice, const AsObstacles *obstacles, const AsEasel *easel) {
    const vec3s corners[] = {as_glm_of(place_on(slice, 0, -1)), as_glm_of(place_on(slice, 0, 1)),
                             as_glm_of(place_on(slice, 1, -1)), as_glm_of(place_on(slice, 1, 1))};
    const AsWash wash = {.rect = as_lens_bounds(easel->lens, corners, 4),
                         .plane = as_lens_plane(easel->lens, as_glm_of(slice->jet.nozzle),
                                                as_glm_of(as_normalize(slice->across)),
                                                as_glm_of(slice->jet.axis)),
                         .half_width = as_length(slice->across),
                         .length = as_length(slice->along),
                         .wall_nearness = as_lens_wall(easel->lens, &obstacles->paper).nearness,
                         .shades = slice->shades,
                         .inks = slice->inks};
    AS_PICK_SIMD(easel->simd, as_wash)(&wash, easel);
}

// It has the part of the flow that lies in the plane, so it is short where the air crosses that.
static void draw_arrow(const AsSlice *slice, const AsEasel *easel, float along, float across,
                       float size) {
    const int node = (int)(along * (AS_WASH_ROWS - 1) + 0.5f) * AS_WASH_COLUMNS +
                     (int)(as_wash_column(across) + 0.5f);
    const float level = level_of_shade((int)slice->shades[node]);
    if (level <= AS_STILL_AIR_LEVEL) {
        return;
    }
    const AsVec3 normal = as_normalize(as_cross(slice->across, slice->along));
    const AsVec3 flow = as_scale(as_normalize(as_narrow(slice->velocities[node])), 0.5f * size);
    const AsVec3 half = as_add_scaled(flow, normal, -as_dot(flow, normal));
    const AsVec3 middle = place_on(slice, along, across);
    const AsMark tip = as_mark_at(easel, as_add(middle, half));
    const AsInk ink = {level > 0.55f ? 0x101018U : 0xffffffU, level > 0 ? 200 : 110};
    const float width = as_easel_line_width(easel);
    as_easel_line(easel, as_mark_at(easel, as_sub(middle, half)), tip, width, ink);
    for (int side = -1; side <= 1; side += 2) {
        const AsVec3 barb = as_add_scaled(as_add_scaled(middle, half, 0.3f), as_cross(normal, half),
                                          0.4f * (float)side);
        as_easel_line(easel, as_mark_at(easel, barb), tip, width, ink);
    }
}

// As many as fit between two places in the picture.
static int arrows_between(const AsEasel *easel, AsVec3 from, AsVec3 to, int most) {
    const AsMark a = as_mark_at(easel, from), b = as_mark_at(easel, to);
    const float pixels = hypotf(a.column - b.column, a.row - b.row);
    return (int)as_min(pixels / (ARROW_PITCH * as_easel_line_width(easel)), (float)most);
}

static void draw_arrows(const AsSlice *slice, const AsObstacles *obstacles, const AsEasel *easel) {
    const int rows =
        arrows_between(easel, place_on(slice, 0, 0), place_on(slice, 1, 0), 2 * MOST_ARROWS);
    const int side =
        arrows_between(easel, place_on(slice, 0.5f, 0), place_on(slice, 0.5f, 1), MOST_ARROWS);
    const float ahead = 1 / (float)rows, aside = 1 / ((float)side + 0.5f);
    const float size =
        0.7f * as_min(ahead * as_length(slice->along), aside * as_length(slice->across));
    for (int row = 0; row < rows; row++) {
        for (int column = -side; column <= side; column++) {
            const float along = ((float)row + 0.6f) * ahead, across = (float)column * aside;
            if (as_height_over_wall(obstacles, place_on(slice, along, across)) > 0) {
                draw_arrow(slice, easel, along, across, size);
            }
        }
    }
}

bool as_slice_draw(AsSlice *slice, AsSim *sim, const AsObstacles *obstacles, const AsHand *hand,
                   const AsEasel *easel, AsError *error) {
    follow_can(slice, sim, obstacles, hand);
    if (slice->jet.length == 0) {
        return true;
    }
    lay_plane(slice, obstacles, easel->lens);
    if (!read_nodes(slice, sim, obstacles, error)) {
        return false;
    }
    paint_speeds(slice, obstacles, easel);
    draw_arrows(slice, obstacles, easel);
    return true;
}
