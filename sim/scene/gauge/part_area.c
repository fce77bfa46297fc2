#include "sim/scene/gauge/part_area.h"

#include "sim/base/error.h"
#include "sim/def/motion.h"

// So that rounding does not split a flat face that lies just on a limit.
#define ROUNDING 5e-6 // of the part's reach from the paper's centre, which facets are relative to
#define SLACK_COSINE 1e-4

#define WALL_LOOKS 17

typedef struct Search {
    const PartArea *area;
    bool is_in_box, is_held;
} Search;

typedef struct Wall {
    AsVector point, normal;
} Wall;

static Wall wall_seen_by(const AsPartDef *part, const AsPaperDef *paper, double time_s) {
    AsPartPose pose = as_part_pose(part, time_s);
    const AsVector point = as_unposed(&pose, paper->center);
    pose.origin = (AsVector){0};
    return (Wall){point, as_unposed(&pose, as_vector_unit(paper->normal, (AsVector){0}))};
}

// In the part's own frame. It has no normal if it hides nothing for good: if it is off, or the part
// turns or moves away from it, and does not only slide along it.
static Wall wall_of(const AsPartDef *part, const AsPaperDef *paper) {
    const Wall wall = wall_seen_by(part, paper, 0);
    bool stays = paper->enabled;
    for (int look = 1; stays && look <= WALL_LOOKS; look++) {
        const Wall later = wall_seen_by(part, paper, as_part_tour_s(part) * look / WALL_LOOKS);
        stays =
            as_vector_dot(later.normal, wall.normal) > 1 - SLACK_COSINE &&
            fabs(as_vector_dot(as_vector_sub(later.point, wall.point), wall.normal)) < ON_THE_WALL;
    }
    return stays ? wall : (Wall){wall.point, {0, 0, 0}};
}

PartArea part_area_of(const AsScene *scene, AsSim *sim, int part) {
    const PartRegion *region = &scene->parts[part].region;
    const AsPartInfo info = as_sim_part_info(sim, part);
    const AsVector middle = as_vector_mix(info.low, 0.5, info.high, 0.5);
    const AsVector center = isnan(region->center.x) ? middle : region->center;
    const double reach = as_vector_length(as_vector_sub(middle, scene->def.paper.center)) +
                         as_vector_length(as_vector_sub(info.high, info.low));
    const Wall wall = wall_of(&scene->def.parts[part], &scene->def.paper);
    const bool faces_any_way = isnan(region->facing.x);
    return (PartArea){
        .sim = sim,
        .part = part,
        .info = info,
        .low = as_vector_max(info.low, as_vector_mix(center, 1, region->size, -0.5)),
        .high = as_vector_min(info.high, as_vector_mix(center, 1, region->size, 0.5)),
        .center = region->center,
        .facing = faces_any_way ? (AsVector){0} : as_vector_unit(region->facing, (AsVector){0}),
        .least_cosine = faces_any_way ? -1 : cos(region->facing_deg * M_PI / 180) - SLACK_COSINE,
        .wall_point = wall.point,
        .wall_normal = wall.normal,
        .rounding = ROUNDING * reach};
}

AsVector facet_middle(const AsFacet *facet) {
    AsVector middle = {0};
    for (int i = 0; i < facet->corner_count; i++) {
        middle = as_vector_mix(middle, 1, facet->corners[i], 1.0 / facet->corner_count);
    }
    return middle;
}

static bool is_against_wall(const PartArea *area, const AsFacet *facet) {
    const double height =
        as_vector_dot(as_vector_sub(facet_middle(facet), area->wall_point), area->wall_normal);
    const bool faces_wall = as_vector_dot(facet->normal, area->wall_normal) < -0.5;
    return height < (faces_wall ? ON_THE_WALL : -ON_THE_WALL);
}

static bool is_in_box(const PartArea *area, const AsFacet *facet) {
    const AsVector middle = facet_middle(facet);
    const AsVector inside =
        as_vector_min(as_vector_sub(middle, area->low), as_vector_sub(area->high, middle));
    const double least = -area->rounding;
    return inside.x >= least && inside.y >= least && inside.z >= least &&
           !is_against_wall(area, facet);
}

bool part_area_holds(const PartArea *area, const AsFacet *facet) {
    return facet->area_m2 > 0 && as_vector_dot(facet->normal, area->facing) >= area->least_cosine &&
           is_in_box(area, facet);
}

static void look_at(void *context, const AsFacet *facet) {
    Search *search = context;
    search->is_in_box = search->is_in_box || is_in_box(search->area, facet);
    search->is_held = search->is_held || part_area_holds(search->area, facet);
}

static bool check_area(const PartArea *area, const PartRegion *region, AsError *error) {
    Search search = {.area = area};
    if (!as_sim_part_facets(area->sim, area->part, look_at, &search, error)) {
        return false;
    }
    const AsVector low = area->info.low, high = area->info.high;
    if (!search.is_in_box) {
        const bool is_placed = !isnan(region->center.x);
        const AsVector center = is_placed ? region->center : as_vector_mix(low, 0.5, high, 0.5);
        return as_refuse(error, "part", area->part, is_placed ? "film_center" : "film_size",
                         "a box of %.3g %.3g %.3g m round %.3g %.3g %.3g holds none of the part's "
                         "surface, which reaches from %.3g %.3g %.3g to %.3g %.3g %.3g m in the "
                         "scene; change film_center or film_size",
                         region->size.x, region->size.y, region->size.z, center.x, center.y,
                         center.z, low.x, low.y, low.z, high.x, high.y, high.z);
    }
    return search.is_held ||
           as_refuse(error, "part", area->part, "film_facing",
                     "none of the part's surface%s faces within %g degrees of that direction in "
                     "the scene; change it, or raise film_facing_deg",
                     isinf(region->size.x) ? "" : " in the film_size box", region->facing_deg);
}

bool part_areas_check(const AsScene *scene, AsSim *sim, AsError *error) {
    for (int part = 0; part < scene->def.part_count; part++) {
        const PartRegion *region = &scene->parts[part].region;
        const PartArea area = part_area_of(scene, sim, part);
        if (!part_region_is_all(region) && !check_area(&area, region, error)) {
            return false;
        }
    }
    return true;
}
