#include "sim/scene/can_pose.h"

#include "sim/def/paper_basis.h"

// How far paint gets, generously: along a jet, and across one.
static const double jet_reach_m = 3;
static const double side_reach_m = 0.5;

static bool could_paint(const AsCanDef *can, const AsSimDef *scene, const AsBasis *paper,
                        bool has_parts) {
    const bool classic = scene->model == AS_MODEL_CLASSIC;
    const AsVector place = as_point_in(paper, can->position);
    if (place.z <= 0) {
        return false;
    }
    const bool faces_it = as_vector_dot(classic ? can->velocity : can->direction, paper->z) < 0;
    const bool falls_on_it = as_vector_dot(scene->gravity, paper->z) < 0;
    const bool is_near = place.z <= (faces_it ? jet_reach_m : side_reach_m);
    const double beside = hypot(fmax(fabs(place.x) - scene->paper.width / 2, 0),
                                fmax(fabs(place.y) - scene->paper.height / 2, 0));
    return (has_parts && !classic) ||
           ((is_near || falls_on_it || (faces_it && classic)) && beside <= place.z + jet_reach_m);
}

// A classic can is drawn larger on a large paper, so its distance and its ball grow too. It keeps
// the speed to get there, even upwards, against gravity and drag.
static double scale_classic_can(AsCanDef *can, const AsSimDef *scene, double distance,
                                AsVector aim) {
    const double wanted = fmax(1, fmax(scene->paper.width, scene->paper.height) / 2);
    const double scale = fmin(wanted, 1 / (scene->drag * distance));
    const double speed =
        as_vector_length(can->velocity) * sqrt(scale) * exp(scene->drag * distance * scale);
    can->radius *= scale;
    can->velocity = as_vector_mix(aim, fmin(speed, 1000), aim, 0);
    return distance * scale;
}

void can_pose_suit_paper(AsCanDef *can, const AsSimDef *scene, bool has_parts) {
    const bool classic = scene->model == AS_MODEL_CLASSIC;
    const AsBasis paper = as_paper_basis(&scene->paper);
    if (!(classic || scene->paper.enabled) || could_paint(can, scene, &paper, has_parts)) {
        return;
    }
    double distance = as_vector_length(can->position);
    can->direction = as_vector_sub((AsVector){0}, paper.z);
    if (classic) {
        distance = scale_classic_can(can, scene, distance, can->direction);
    }
    can->position = as_vector_mix(paper.origin, 1, paper.z, distance);
}
