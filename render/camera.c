// Choosing and moving a camera.
#include "render/camera.h"

#include "render/cans.h"
#include "render/render.h"
#include "render/shading/can.h"
#include "render/shading/wall.h"
#include "sim/def/model_basis.h"
#include "sim/def/motion.h"
#include "sim/def/paper_basis.h"

static const float frame_fill = 0.9f; // of the picture, leaving room for the HUD
static const float steepest_pitch = 1.55f;
static const float least_wall_angle = 0.02f;
static const double farthest_grip = 4;      // in distances to the target
static const double least_pan_slant = 0.25; // the sine of a ray's angle to the wall

// Two opposite edges of the picture, pushed outwards until every point lies between them.
typedef struct Edges {
    vec3s side, back;
    float slope;
    float low, high; // where they cross the plane through the origin that faces the camera
} Edges;

static void include_point(Edges edges[2], vec3s point) {
    for (int i = 0; i < 2; i++) {
        const float along = glms_vec3_dot(point, edges[i].side);
        const float widening = edges[i].slope * glms_vec3_dot(point, edges[i].back);
        edges[i].low = as_min(along - widening, edges[i].low);
        edges[i].high = as_max(along + widening, edges[i].high);
    }
}

static void center_on(Edges edges[2], vec3s point) {
    for (int i = 0; i < 2; i++) {
        const float middle = glms_vec3_dot(point, edges[i].side);
        const float half = fmaxf(edges[i].high - middle, middle - edges[i].low);
        edges[i].low = middle - half;
        edges[i].high = middle + half;
    }
}

static void include_can(Edges edges[2], vec3s nozzle, vec3s to_foot) {
    include_point(edges, nozzle);
    include_point(edges, glms_vec3_add(nozzle, to_foot));
}

static bool shows_parts_alone(const AsSimDef *def) {
    return !def->paper.enabled && def->part_count > 0;
}

static void include_paper(Edges edges[2], const AsPaperDef *paper, AsVector origin) {
    const AsBasis basis = as_paper_basis(paper);
    const vec3s center = as_glm_from(origin, paper->center);
    for (int i = 0; i < 4; i++) {
        const vec3s side = as_glm_step(center, as_glm_of_vector(basis.x),
                                       (float)paper->width * (i & 1 ? 0.5f : -0.5f));
        include_point(edges, as_glm_step(side, as_glm_of_vector(basis.y),
                                         (float)paper->height * (i & 2 ? 0.5f : -0.5f)));
    }
}

typedef struct PartsFraming {
    Edges *edges;
    AsVector origin;
    vec3s low, high;
} PartsFraming;

static void include_corner(void *context, AsVector corner) {
    PartsFraming *framing = context;
    const vec3s at = as_glm_from(framing->origin, corner);
    include_point(framing->edges, at);
    framing->low = glms_vec3_minv(framing->low, at);
    framing->high = glms_vec3_maxv(framing->high, at);
}

// Wherever they move to. Returns the middle of their bounds.
static vec3s include_parts(Edges edges[2], const AsSimDef *def, AsVector origin) {
    PartsFraming framing = {edges, origin, glms_vec3_broadcast(INFINITY),
                            glms_vec3_broadcast(-INFINITY)};
    for (int part = 0; part < def->part_count; part++) {
        as_visit_corners_on_tour(&def->parts[part], include_corner, &framing);
    }
    return glms_vec3_center(framing.low, framing.high);
}

static void include_cans(Edges edges[2], const AsSimDef *def, AsVector origin) {
    const AsPaperDef *paper = &def->paper;
    const vec3s up = as_glm_of_vector(as_paper_basis(paper).y);
    const vec3s to_foot = glms_vec3_scale(
        as_can_up(def->model, up),
        AS_CAN_BOTTOM * as_can_magnification(def->model, paper->width, paper->height));
    for (int index = 0; index < def->can_count; index++) {
        const AsCanDef *can = &def->cans[index];
        if (can->path_rows == 0) {
            include_can(edges, as_glm_from(origin, can->position), to_foot);
        }
        for (size_t row = 0; row < can->path_rows; row++) {
            include_can(edges, as_glm_from(origin, can->path[row].position), to_foot);
        }
    }
}

// Looks along -back. Parts without a paper stand in the middle, so that they turn on the spot.
static AsCamera framing_from(const AsSimDef *def, vec3s back, bool with_cans, double fov_deg,
                             double aspect) {
    const vec3s up = as_upright(back, (vec3s){{0, 1, 0}});
    const float slope = frame_fill * tanf(0.5f * glm_rad((float)fov_deg));
    Edges edges[2] = {{glms_vec3_cross(up, back), back, slope * (float)aspect, INFINITY, -INFINITY},
                      {up, back, slope, INFINITY, -INFINITY}};
    const AsVector origin = as_model_basis(def).origin;
    const vec3s parts_middle = include_parts(edges, def, origin);
    if (with_cans) {
        include_cans(edges, def, origin);
    }
    if (shows_parts_alone(def)) {
        center_on(edges, parts_middle);
    } else {
        include_paper(edges, &def->paper, origin);
    }

    vec3s on_axis = glms_vec3_zero();
    float eye = -INFINITY;
    for (int i = 0; i < 2; i++) {
        on_axis = as_glm_step(on_axis, edges[i].side, 0.5f * (edges[i].low + edges[i].high));
        eye = fmaxf(eye, 0.5f * (edges[i].high - edges[i].low) / edges[i].slope);
    }
    const float target = glms_vec3_dot(
        shows_parts_alone(def) ? parts_middle : as_glm_from(origin, def->paper.center), back);
    return (AsCamera){as_world_of(origin, as_glm_step(on_axis, back, eye)),
                      as_world_of(origin, as_glm_step(on_axis, back, target)), fov_deg};
}

AsCamera as_camera_framing(const AsSimDef *def, double fov_deg, double aspect) {
    const AsBasis paper = as_paper_basis(&def->paper);
    const vec3s normal = as_glm_of_vector(paper.z);

    // From one side, so that the spray shows between can and paper; a floor is seen from its front.
    // A part shows its shape from higher up.
    const float levelness = normal.y * normal.y;
    const float rise = shows_parts_alone(def) ? 0.3f : 0.08f;
    vec3s back = as_glm_step(normal, as_glm_of_vector(paper.x), 0.5f - 0.15f * levelness);
    back =
        glms_vec3_normalize(as_glm_step(back, as_glm_of_vector(paper.y), rise - 2.0f * levelness));
    return framing_from(def, back, true, fov_deg, aspect);
}

AsCamera as_camera_placed(const AsSimDef *def, AsCamera given, double aspect) {
    const AsCamera framing = as_camera_framing(def, given.fov_deg, aspect);
    return (AsCamera){isnan(given.position.x) ? framing.position : given.position,
                      isnan(given.target.x) ? framing.target : given.target, given.fov_deg};
}

AsCamera as_camera_face_on(const AsSimDef *def, double fov_deg, double aspect) {
    const AsBasis paper = as_paper_basis(&def->paper);
    // Looking straight up or down, a camera would not know which edge of the paper is the top.
    const double lean = fabs(paper.z.y) > 0.9999 ? -0.003 * paper.z.y : 0;
    const AsVector back = as_vector_mix(paper.z, 1, paper.y, lean);
    if (def->part_count > 0) {
        return framing_from(def, glms_vec3_normalize(as_glm_of_vector(back)), false, fov_deg,
                            aspect);
    }
    const double half_height = 0.5 * fmax(def->paper.height, def->paper.width / aspect);
    const double distance = half_height / (frame_fill * tanf(0.5f * glm_rad((float)fov_deg)));
    return (AsCamera){as_vector_mix(paper.origin, 1, back, distance), paper.origin, fov_deg};
}

// For each metre of depth.
static AsVector ray_through(const AsCamera *camera, AsPixel pixel) {
    const AsLens lens = as_lens(camera, camera->position, pixel.width, pixel.height);
    const float right = (float)(pixel.x - 0.5 * pixel.width) / lens.focal_pixels;
    const float up = (float)(0.5 * pixel.height - pixel.y) / lens.focal_pixels;
    return as_vector_of_glm(as_glm_step(as_glm_step(lens.forward, lens.right, right), lens.up, up));
}

static AsVector sight_of(const AsCamera *camera) {
    return as_vector_sub(camera->target, camera->position);
}

static AsCamera shifted(AsCamera camera, AsVector shift) {
    return (AsCamera){as_vector_mix(camera.position, 1, shift, 1),
                      as_vector_mix(camera.target, 1, shift, 1), camera.fov_deg};
}

AsCamera as_camera_face_on_between(const AsSimDef *def, double fov_deg, AsPixel top_left,
                                   AsPixel bottom_right) {
    const double width = bottom_right.x - top_left.x, height = bottom_right.y - top_left.y;
    const double slope = tan(fov_deg * AS_PI / 360) * height / top_left.height / frame_fill;
    AsCamera camera = as_camera_face_on(def, atan(slope) * 360 / AS_PI, width / height);
    camera.fov_deg = fov_deg;
    const AsPixel middle = {top_left.x + width / 2, top_left.y + height / 2, top_left.width,
                            top_left.height};
    const AsVector sight = sight_of(&camera);
    return shifted(camera,
                   as_vector_mix(sight, 1, ray_through(&camera, middle), -as_vector_length(sight)));
}

AsVector as_camera_grip(const AsCamera *camera, AsPixel pixel, const AsPick *shown) {
    const AsVector ray = ray_through(camera, pixel);
    const double target_depth = as_vector_length(sight_of(camera));
    const double depth =
        as_vector_length(as_vector_sub(shown->point, camera->position)) / as_vector_length(ray);
    return as_vector_mix(camera->position, 1, ray,
                         shown->hit ? fmin(depth, farthest_grip * target_depth) : target_depth);
}

AsPick as_camera_pick(const AsCamera *camera, const AsSim *sim, int width, int height, double x,
                      double y) {
    const AsPaperView paper = as_sim_paper_view(sim);
    const AsLens lens = as_lens(camera, as_sim_origin(sim), width, height);
    const AsWallView wall = as_lens_wall(&lens, &paper);
    const AsWallPoint point = as_wall_point(&wall, (float)x, (float)y);
    if (!(point.seen > 0.0f)) {
        return (AsPick){0};
    }
    const AsBasis basis =
        as_paper_axes_at(&paper, as_world_of(lens.origin, as_glm_of(paper.center)));
    AsPick pick = {.hit = true,
                   .point = as_point_from(&basis, as_vec3(point.x, point.y, 0.0f)),
                   .normal = basis.z,
                   .approach = basis.z};
    const float column = (0.5f * paper.width + point.x) / paper.texel_size;
    const float row = (0.5f * paper.height - point.y) / paper.texel_size;
    if (column >= 0 && column < (float)paper.columns && row >= 0 && row < (float)paper.rows) {
        pick.on_paper = true;
        pick.column = (int)column;
        pick.row = (int)row;
    }
    return pick;
}

static float angle_above_wall(const AsSim *sim, AsVector eye) {
    const AsPaperView paper = as_sim_paper_view(sim);
    const vec3s offset =
        glms_vec3_sub(as_glm_from(as_sim_origin(sim), eye), as_glm_of(paper.center));
    return glms_vec3_dot(glms_vec3_normalize(offset), as_glm_of(paper.normal));
}

// Unless that leads into the wall.
static void move_to(AsCamera *camera, const AsSim *sim, AsCamera moved) {
    const float angle = angle_above_wall(sim, moved.position);
    const float angle_before = angle_above_wall(sim, camera->position);
    // A pan far along the wall flattens the angle too, and must not open the way through it.
    if (!as_sim_paper_view(sim).enabled || angle >= fminf(least_wall_angle, angle_before) ||
        angle_before <= 0) {
        *camera = moved;
    }
}

static vec3s offset_of(const AsCamera *camera) {
    return as_glm_from(camera->target, camera->position);
}

static void turn(AsCamera *camera, const AsSim *sim, float right, float up) {
    const vec3s offset = offset_of(camera);
    const float yaw = atan2f(offset.x, offset.z) + right;
    const float pitch = glm_clamp(atan2f(offset.y, hypotf(offset.x, offset.z)) + up,
                                  -steepest_pitch, steepest_pitch);
    const vec3s direction = {{sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)}};
    const AsVector eye =
        as_world_of(camera->target, glms_vec3_scale(direction, glms_vec3_norm(offset)));
    move_to(camera, sim, (AsCamera){eye, camera->target, camera->fov_deg});
}

void as_camera_orbit(AsCamera *camera, const AsSim *sim, double right_deg, double up_deg) {
    // A degree and an axis at a time, so that the camera goes up to the wall and slides along it.
    const int steps = (int)ceil(fmax(fabs(right_deg), fabs(up_deg)));
    for (int step = 0; step < steps; step++) {
        turn(camera, sim, glm_rad((float)(right_deg / steps)), 0.0f);
        turn(camera, sim, 0.0f, glm_rad((float)(up_deg / steps)));
    }
}

void as_camera_zoom_to(AsCamera *camera, const AsSim *sim, AsVector point, double factor) {
    const AsPaperView paper = as_sim_paper_view(sim);
    const int part_count = (int)as_sim_parts_view(sim).count;
    float smallest = paper.enabled || part_count == 0 ? fmaxf(paper.width, paper.height) : NAN;
    float largest = smallest;
    for (int part = 0; part < part_count; part++) {
        const AsPartInfo info = as_sim_part_info(sim, part);
        const float size = (float)as_vector_length(as_vector_sub(info.high, info.low));
        smallest = fminf(smallest, size);
        largest = fmaxf(largest, size);
    }
    const float now = glms_vec3_norm(offset_of(camera));
    const float distance =
        glm_clamp(now / (float)factor, fminf(now, 0.05f * smallest), fmaxf(now, 50.0f * largest));
    const double share = distance / now;
    move_to(camera, sim,
            (AsCamera){as_vector_mix(point, 1 - share, camera->position, share),
                       as_vector_mix(point, 1 - share, camera->target, share), camera->fov_deg});
}

// Before a bare wall it slides along the wall, and so keeps its distance and its target on it.
void as_camera_pan(AsCamera *camera, const AsSim *sim, AsVector point, AsPixel pixel) {
    const AsPaperView paper = as_sim_paper_view(sim);
    const AsVector ray = ray_through(camera, pixel);
    const AsVector to_point = as_vector_sub(point, camera->position);
    const AsVector normal = as_widen(paper.normal);
    const bool follows_wall =
        paper.enabled && as_sim_parts_view(sim).count == 0 &&
        -as_vector_dot(ray, normal) > least_pan_slant * as_vector_length(ray) &&
        -as_vector_dot(to_point, normal) > least_pan_slant * as_vector_length(to_point);
    const AsVector kept = follows_wall ? normal : sight_of(camera);
    const double depth = as_vector_dot(to_point, kept) / as_vector_dot(ray, kept);
    move_to(camera, sim, shifted(*camera, as_vector_mix(to_point, 1, ray, -depth)));
}
