#include "sim/measure/part_warnings.h"

#include "sim/def/corners.h"
#include "sim/def/motion.h"
#include "sim/def/paper_basis.h"
#include "sim/scene/gauge/part_gauge.h"

#include <math.h>

#define TOUCHING 0.005
#define NEARLY_BARE 0.02 // of the mean film on the whole part

// Looking for nozzles inside a part tests every triangle, so a large part gets fewer looks.
#define MOST_LOOKS 2000
#define MOST_TRIANGLE_TESTS 2e7

typedef struct Heights {
    AsBasis paper;
    double lowest, highest;
} Heights;

static void add_height(void *context, AsVector corner) {
    Heights *heights = context;
    const double height = as_point_in(&heights->paper, corner).z;
    heights->lowest = fmin(heights->lowest, height);
    heights->highest = fmax(heights->highest, height);
}

static void check_wall(Warnings *warnings, const AsScene *scene, int index) {
    const AsPartDef *part = &scene->def.parts[index];
    Heights heights = {as_paper_basis(&scene->def.paper), INFINITY, -INFINITY};
    as_visit_corners_on_tour(part, add_height, &heights);
    const double lowest = heights.lowest, highest = heights.highest;
    static const char advice[] = "move its position out, or set paper.enabled = off";
    if (highest < ON_THE_WALL) {
        warnings_add(warnings,
                     "part %s lies in or behind the paper's wall, which takes its paint; %s",
                     scene->parts[index].name, advice);
    } else if (lowest < -ON_THE_WALL && as_part_moves(part)) {
        warnings_add(warnings,
                     "part %s moves %.3g mm into the paper's wall, which takes its paint there; %s",
                     scene->parts[index].name, -1000 * lowest, advice);
    } else if (lowest < -ON_THE_WALL) {
        warnings_add(warnings,
                     "part %s is sunk %.3g mm into the paper's wall, and is not measured there; %s",
                     scene->parts[index].name, -1000 * lowest, advice);
    }
}

// Adds up the solid angles of the triangles, which come to a whole sphere only from inside.
static bool encloses(const AsPartDef *part, AsVector point) {
    double half_angles = 0;
    for (size_t i = 0; i < part->triangle_count; i++) {
        AsVector to[3];
        for (size_t k = 0; k < 3; k++) {
            to[k] = as_vector_unit(as_vector_sub(as_corner_of(part, i, k), point), (AsVector){0});
        }
        half_angles += atan2(as_vector_dot(to[0], as_vector_cross(to[1], to[2])),
                             1 + as_vector_dot(to[0], to[1]) + as_vector_dot(to[1], to[2]) +
                                 as_vector_dot(to[2], to[0]));
    }
    return fabs(half_angles) > M_PI;
}

static bool is_within(AsVector point, const AsPartInfo *bounds) {
    return point.x > bounds->low.x && point.y > bounds->low.y && point.z > bounds->low.z &&
           point.x < bounds->high.x && point.y < bounds->high.y && point.z < bounds->high.z;
}

// Where the can is and when, this share of the way through its path's rows, or else through the
// part's motion. False if it does not spray then.
static bool sprays_at(const AsCanDef *can, const AsPartDef *part, double share, AsVector *position,
                      double *time_s) {
    *position = can->position;
    *time_s = can->start_s + share * fmin(as_part_tour_s(part), can->stop_s - can->start_s);
    if (can->path_rows < 2) {
        return can->path_rows == 0;
    }
    const double place = share * (double)(can->path_rows - 1);
    const AsPathRow *row = can->path + (size_t)place;
    const double along = place - floor(place);
    *position = as_vector_mix(row[0].position, 1 - along, row[1].position, along);
    *time_s = row[0].time_s + along * (row[1].time_s - row[0].time_s);
    return row->trigger && row[1].time_s > row[0].time_s;
}

static void check_nozzle(Warnings *warnings, const AsScene *scene, int index,
                         const AsPartInfo *info, int can) {
    const double affordable = MOST_TRIANGLE_TESTS / (double)info->triangles / scene->def.can_count;
    const AsPartDef *part = &scene->def.parts[index];
    const int looks = scene->def.cans[can].path_rows == 0 && !as_part_moves(part)
                          ? 1
                          : (int)fmin(ceil(affordable), MOST_LOOKS);
    for (int look = 0; look < looks; look++) {
        AsVector at;
        double time_s = 0;
        if (!sprays_at(&scene->def.cans[can], part, (look + 0.5) / looks, &at, &time_s)) {
            continue;
        }
        const AsPartPose pose = as_part_pose(part, time_s);
        const AsVector own = as_unposed(&pose, at);
        if (is_within(own, info) && encloses(part, own)) {
            warnings_add(warnings,
                         "can %s sprays from inside part %s, at %.3g %.3g %.3g; that paint counts "
                         "as on its outside",
                         scene->cans[can].name, scene->parts[index].name, at.x, at.y, at.z);
            return;
        }
    }
}

// As a robot's program does whose tool point is the place that is sprayed.
static void check_path_keeps_off(Warnings *warnings, const AsScene *scene, const AsSim *sim,
                                 int can) {
    const AsCanDef *def = &scene->def.cans[can];
    int spraying = 0, touching = 0;
    for (int look = 0; scene->cans[can].path_kind == PATH_TABLE && look < MOST_LOOKS; look++) {
        AsVector at;
        double time_s = 0;
        if (sprays_at(def, scene->def.parts, (look + 0.5) / MOST_LOOKS, &at, &time_s)) {
            spraying++;
            touching += as_sim_clearance(sim, at, TOUCHING) < TOUCHING;
        }
    }
    if (10 * touching > spraying) {
        warnings_add(warnings,
                     "can %s sprays from within %g mm of a surface; if its path's points are the "
                     "places aimed at, set path_on_surface = on and a standoff",
                     scene->cans[can].name, 1000 * TOUCHING);
    }
}

static void check_box(Warnings *warnings, const AsScene *scene, const PartArea *area) {
    if (!isinf(scene->parts[area->part].region.size.x) &&
        as_vector_same(area->low, area->info.low) && as_vector_same(area->high, area->info.high)) {
        const AsVector size = as_vector_sub(area->high, area->low);
        warnings_add(warnings,
                     "part %s measures %.3g %.3g %.3g m, so its film_size box leaves nothing out; "
                     "that is in metres, whatever the mesh's units",
                     scene->parts[area->part].name, size.x, size.y, size.z);
    }
}

static void check_cells(Warnings *warnings, const AsScene *scene, const PartArea *area) {
    const double used_mm = part_gauge_mm(&scene->film, &area->info);
    if (used_mm >
        1.001 * 1000 * scene->def.paper.largest_texel) { // which is a gauge_mm that was given
        warnings_add(warnings,
                     "part %s is read with a gauge of %.3g mm, not %g, as that takes two cells; "
                     "leave its cell_mm out",
                     scene->parts[area->part].name, used_mm, scene->film.gauge_mm);
    }
}

void warnings_check_placement(Warnings *warnings, const AsScene *scene, AsSim *sim) {
    for (int can = 0; scene->def.part_count > 0 && can < scene->def.can_count; can++) {
        check_path_keeps_off(warnings, scene, sim, can);
    }
    for (int part = 0; part < scene->def.part_count; part++) {
        if (scene->def.paper.enabled) {
            check_wall(warnings, scene, part);
        }
        const PartArea area = part_area_of(scene, sim, part);
        if (!scene_is_mask(scene, part)) {
            check_box(warnings, scene, &area);
            check_cells(warnings, scene, &area);
        }
        for (int can = 0; area.info.closed && can < scene->def.can_count; can++) {
            check_nozzle(warnings, scene, part, &area.info, can);
        }
    }
}

void warnings_note_bare_part(Warnings *warnings, const AsScene *scene, const AsSim *sim, int part) {
    const AsPartInfo info = as_sim_part_info(sim, part);
    warnings_add(
        warnings,
        "part %s caught no paint; it reaches from %.3g %.3g %.3g to %.3g %.3g %.3g, in metres",
        scene->parts[part].name, info.low.x, info.low.y, info.low.z, info.high.x, info.high.y,
        info.high.z);
}

bool warnings_check_measured_paint(Warnings *warnings, const char *name, const PartStats *part) {
    const double whole_um = part->solids_mm3 / part->info.area_m2 / 1000;
    if (!(part->readings.mean_um < NEARLY_BARE * whole_um)) {
        return true;
    }
    warnings_add(warnings,
                 "part %s is nearly bare where it is measured, and has its paint elsewhere; check "
                 "film_facing, which points out of the surface and so towards the can, and the "
                 "film_size box",
                 name);
    return false;
}
