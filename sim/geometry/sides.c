// Gives each triangle a film on the sides that face the open air, and drops those that have none.
//
// Triangles that are joined with no contact between them form a panel, and have the same air before
// them and the same behind. So rays are needed for each panel, not for each triangle.
#include "sim/base/random.h"
#include "sim/geometry/faces.h"
#include "sim/geometry/sets.h"
#include "sim/geometry/spaces.h"
#include "sim/geometry/touch.h"

// Places that rays start from, one to each side.
#define STARTS_BY_AREA 32768
#define STARTS_FOR_SMALL_PANELS 524288.0 // shared among all, but within these two bounds for each
#define LEAST_PANEL_STARTS 1
#define MOST_PANEL_STARTS 32

// What a ray that starts, passes or ends close by a rim counts for. If it were nothing, a panel
// that is narrower than a crack would have no rays.
#define WEIGHT_IN_CRACK 0.001f

typedef struct Survey {
    const AsFaces *faces;
    const AsMeshWork *work;
    const AsTriangle *triangles; // the part's
    uint32_t count;
    float *margins;   // of the boxes
    uint32_t *panels; // of the triangles
    uint32_t panel_count;
    AsRay *rays;
    uint32_t ray_count;
} Survey;

typedef struct Panel {
    double area;
    double starts_due;
} Panel;

static uint32_t wall_of(const Survey *survey, uint32_t triangle, bool back) {
    return AS_OPEN_AIR + 1 + 2 * survey->panels[triangle] + back;
}

static bool find_panels(Survey *survey) {
    const AsFaces *faces = survey->faces;
    uint32_t *parents = as_sets_create(faces->count);
    uint32_t *numbers = calloc(faces->count, sizeof *numbers); // of each set's panel, from 1
    const bool ok = parents && numbers;
    for (uint32_t i = 0; ok && i < 3 * faces->count; i++) {
        const uint32_t face = i / 3, next = faces->at[face].neighbours[i % 3];
        if (next < face && !faces->at[face].in_contact && !faces->at[next].in_contact) {
            const uint32_t set = as_set_of(parents, next);
            parents[as_set_of(parents, face)] = set;
        }
    }
    for (uint32_t i = 0; ok && i < survey->count; i++) {
        const uint32_t face = survey->triangles[i].number;
        uint32_t *number = &numbers[as_set_of(parents, face)];
        if (*number == 0 || faces->at[face].in_contact) {
            *number = ++survey->panel_count;
        }
        survey->panels[i] = *number - 1;
    }
    free(parents);
    free(numbers);
    return ok;
}

// Spreads the starts evenly over each panel. Until a ray is followed, its `to` is the triangle that
// it starts from.
static bool plan_rays(Survey *survey) {
    const double least =
        floor(fmin(fmax(STARTS_FOR_SMALL_PANELS / survey->panel_count, LEAST_PANEL_STARTS),
                   MOST_PANEL_STARTS));
    const size_t most_starts = STARTS_BY_AREA + (size_t)(least + 1) * survey->panel_count;
    survey->rays = calloc(2 * most_starts, sizeof *survey->rays);
    Panel *panels = calloc((size_t)survey->panel_count + 1, sizeof *panels);
    const bool ok = survey->rays && panels;
    for (uint32_t i = 0; ok && i < survey->count; i++) {
        panels[survey->panels[i]].area += as_triangle_area(&survey->triangles[i]);
    }
    const double usual_share = as_mesh_area(survey->work) / STARTS_BY_AREA;
    for (uint32_t i = 0; ok && i < survey->count; i++) {
        Panel *panel = &panels[survey->panels[i]];
        const double share = fmin(usual_share, panel->area / least);
        panel->starts_due += as_triangle_area(&survey->triangles[i]) / share;
        while (panel->starts_due > 0.5) {
            panel->starts_due--;
            survey->rays[survey->ray_count++] = (AsRay){wall_of(survey, i, false), i, (float)share};
            survey->rays[survey->ray_count++] = (AsRay){wall_of(survey, i, true), i, (float)share};
        }
    }
    free(panels);
    return ok;
}

typedef struct Path {
    AsVec3 from, to;
} Path;

// From anywhere on one side of the triangle, in a direction that follows Lambert's cosine law. The
// share of such rays that leave a space is that of its openings in its walls.
static Path random_path(const AsPart *part, const AsTriangle *triangle, bool back, uint32_t ray) {
    const uint32_t stream = as_mix(ray);
    const float spread = as_sqrt(as_random_unit(stream, 0)), up = as_random_unit(stream, 1);
    const AsVec3 point =
        as_triangle_point(triangle, spread * ((1 - up) * triangle->length + up * triangle->apex_x),
                          spread * up * triangle->apex_y);
    const AsVec3 normal = as_scale(as_front_normal(triangle), back ? -1.0f : 1.0f);
    const float sine2 = as_random_unit(stream, 2);
    const float angle = 2 * (float)AS_PI * as_random_unit(stream, 3);
    const AsVec3 aside =
        as_add_scaled(as_scale(triangle->x_axis, cosf(angle)), triangle->y_axis, sinf(angle));
    const AsVec3 way = as_add_scaled(as_scale(normal, as_sqrt(1 - sine2)), aside, as_sqrt(sine2));
    const AsVec3 from = as_add_scaled(point, normal, part->skin / 2);
    return (Path){from, as_add_scaled(from, way, as_length(as_sub(part->high, part->low)))};
}

static bool is_within(const AsTriangle *triangle, AsVec3 local, float margin) {
    const AsVec3 inside = as_inside_edges(triangle, margin, local);
    return as_min(inside.x, as_min(inside.y, inside.z)) >= 0 && local.x >= -margin &&
           local.x <= triangle->length + margin && local.y <= triangle->apex_y + margin;
}

// Faces that could not be welded overlap there, so what is seen may belong to the other side.
static bool is_at_rim(const Survey *survey, const AsTriangle *triangle, AsVec3 local) {
    return survey->faces->at[triangle->number].has_rim &&
           !is_within(triangle, local, -(float)survey->faces->loose_tolerance);
}

// Shares are of the path.
typedef struct Sight {
    uint32_t wall;
    float share;
    float crack_share; // where it first passes close by a rim
    bool is_at_rim;    // where it ends
} Sight;

static void look_at(const Survey *survey, uint32_t index, Path path, Sight *sight) {
    const AsTriangle *triangle = &survey->triangles[index];
    const AsVec3 a = as_in_triangle_frame(triangle, path.from);
    const AsVec3 b = as_in_triangle_frame(triangle, path.to);
    if ((a.z < 0) == (b.z < 0)) {
        return;
    }
    const float share = a.z / (a.z - b.z);
    const AsVec3 crossing = as_add_scaled(a, as_sub(b, a), share);
    if (share >= sight->share || !is_within(triangle, crossing, (float)survey->faces->crack)) {
        return;
    }
    if (is_within(triangle, crossing, survey->work->part->skin / 2)) {
        sight->share = share;
        sight->wall = wall_of(survey, index, (a.z < 0) != triangle->flipped);
        sight->is_at_rim = is_at_rim(survey, triangle, crossing);
    } else if (survey->faces->at[triangle->number].has_rim) {
        sight->crack_share = as_min(sight->crack_share, share);
    }
}

static void follow_ray(const Survey *survey, uint32_t number) {
    const AsMeshWork *work = survey->work;
    const AsPart *part = work->part;
    AsRay *ray = &survey->rays[number];
    const AsTriangle *start = &survey->triangles[ray->to];
    const Path path = random_path(part, start, number % 2, number);
    const AsVec3 inverse_path = as_inverse_path(path.from, path.to);
    Sight sight = {AS_OPEN_AIR, 1, 1, false};
    for (uint32_t at = part->first_box; at < part->end_box;) {
        AsBvhNode box = work->meshes->boxes[at];
        const float width = survey->margins[at - part->first_box];
        const AsVec3 margin = {width, width, width};
        box.low = as_sub(box.low, margin);
        box.high = as_add(box.high, margin);
        const bool is_crossed = as_crosses_box(&box, path.from, inverse_path, sight.share);
        for (uint32_t i = 0; is_crossed && i < box.leaf % 8; i++) {
            look_at(survey, box.leaf / 8 + i - (uint32_t)work->first_triangle, path, &sight);
        }
        at = is_crossed ? at + 1 : box.next;
    }
    ray->to = sight.wall;
    if (sight.crack_share < sight.share || sight.is_at_rim ||
        is_at_rim(survey, start, as_in_triangle_frame(start, path.from))) {
        ray->weight *= WEIGHT_IN_CRACK;
    }
}

// Returns how many triangles are left.
static uint32_t keep_open_sides(const Survey *survey, const bool *is_open) {
    AsTriangle *kept = survey->work->meshes->triangles + survey->work->first_triangle;
    uint32_t count = 0;
    for (uint32_t i = 0; i < survey->count; i++) {
        AsTriangle triangle = survey->triangles[i];
        bool has_film[] = {[AS_FRONT] = is_open[wall_of(survey, i, false)],
                           [AS_BACK] = is_open[wall_of(survey, i, true)],
                           [AS_NEITHER_SIDE] = false};
        if (has_film[AS_FRONT] &&
            has_film[AS_BACK]) { // rays only sample; a watertight patch proves
            has_film[survey->faces->at[triangle.number].enclosed_side] = false;
        }
        triangle.sides = (uint8_t)(has_film[AS_FRONT] + has_film[AS_BACK]);
        triangle.flipped ^= !has_film[AS_FRONT];
        if (triangle.sides > 0) {
            kept[count++] = triangle;
        }
    }
    return count;
}

bool as_faces_choose_sides(const AsFaces *faces, const AsMeshWork *work, bool *is_changed) {
    const uint32_t count = as_mesh_triangle_count(work);
    Survey survey = {.faces = faces,
                     .work = work,
                     .triangles = work->meshes->triangles + work->first_triangle,
                     .count = count,
                     .margins = as_faces_box_margins(faces, work),
                     .panels = calloc(count, sizeof(uint32_t))};
    bool *is_open = NULL;
    if (survey.margins && survey.panels && find_panels(&survey) && plan_rays(&survey)) {
#pragma omp parallel for num_threads(work->threads) schedule(dynamic, 256)
        for (uint32_t ray = 0; ray < survey.ray_count; ray++) {
            follow_ray(&survey, ray);
        }
        is_open = as_find_open_walls(AS_OPEN_AIR + 1 + 2 * survey.panel_count, survey.rays,
                                     survey.ray_count);
    }
    const bool ok = is_open != NULL;
    if (ok) {
        work->meshes->triangle_count = work->first_triangle + keep_open_sides(&survey, is_open);
        *is_changed = as_mesh_triangle_count(work) < count;
    }
    free(is_open);
    free(survey.margins);
    free(survey.panels);
    free(survey.rays);
    return ok;
}
