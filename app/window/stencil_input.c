#include "app/window/stencil_input.h"

#include "render/annotate/stencil_ghost.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/def/paper_basis.h"
#include "sim/def/stencil_place.h"
#include "sim/formats/picture/reader.h"
#include "sim/io/file_place.h"

#include <math.h>
#include <stdlib.h>

static const double size_per_notch = 1.05;
static const double first_share = 0.6; // of the paper, that a dropped stencil spans
static const double least_side = 0.002, most_papers = 20;
static const double snap_every_deg = 45, snap_within_deg = 2;

static AsPaperDef paper_with(const Studio *studio, AsStencil picture, StencilPose pose) {
    AsPaperDef paper = studio->run->scene->def.paper;
    paper.stencil = picture;
    stencil_pose_apply(pose, &paper);
    return paper;
}

// In metres right and up from the paper's middle. False if the pixel looks past the wall.
static bool place_on_wall(const Studio *studio, Pointer pixel, double place[2]) {
    const AsRun *run = studio->run;
    const AsPicture picture = as_renderer_picture(run->view.renderer);
    const AsPick pick = as_camera_pick(&run->view.camera, run->sim, picture.width, picture.height,
                                       pixel.x, pixel.y);
    const AsBasis paper = as_paper_basis(&run->scene->def.paper);
    const AsVector offset = as_vector_sub(pick.point, paper.origin);
    place[0] = as_vector_dot(offset, paper.x);
    place[1] = as_vector_dot(offset, paper.y);
    return pick.hit;
}

// Within reach of the paper, true to the square where it nearly is, and in numbers that read well
// in a take. Adding 0.0 turns -0 into 0.
static StencilPose settled(const Studio *studio, AsStencil picture, StencilPose pose) {
    const AsPaperDef paper = paper_with(studio, picture, pose);
    const AsStencilPlace place = as_stencil_place(&paper);
    for (int i = 0; i < 2; i++) {
        const double side = i == 0 ? paper.width : paper.height;
        const double reach = fmin((side + hypot(place.size[0], place.size[1])) / 2, MAX_COORDINATE);
        pose.center[i] = round(1e4 * fmin(fmax(pose.center[i], -reach), reach)) / 1e4 + 0.0;
    }
    const double off_square = remainder(pose.angle_deg, snap_every_deg);
    pose.angle_deg -= fabs(off_square) < snap_within_deg ? off_square : 0;
    pose.angle_deg = round(10 * remainder(pose.angle_deg, 360)) / 10 + 0.0;
    return pose;
}

static StencilPose resized(const Studio *studio, AsStencil picture, StencilPose pose,
                           double factor) {
    const AsPaperDef paper = paper_with(studio, picture, pose);
    const AsStencilPlace place = as_stencil_place(&paper);
    const double most_side = fmin(most_papers * fmax(paper.width, paper.height), MAX_COORDINATE);
    factor = fmin(factor, most_side / fmax(place.size[0], place.size[1]));
    const bool is_stretched = pose.size[0] != AS_AUTO && pose.size[1] != AS_AUTO;
    factor = fmax(factor, least_side / fmin(place.size[0], place.size[is_stretched]));
    pose.size[0] = round(1e5 * factor * place.size[0]) / 1e5;
    pose.size[1] = is_stretched ? round(1e5 * factor * place.size[1]) / 1e5 : AS_AUTO;
    return pose;
}

static bool lay(Studio *studio, StencilPose pose, DroppedStencil *picture, AsError *error) {
    if (!live_scene_lay_stencil(&studio->run->live, studio->run->sim, pose, picture, error)) {
        return false;
    }
    recording_follow_scene(&studio->recording);
    return true;
}

// The layers of one design have the same size in pixels, and must lie on each other.
static StencilPose first_pose(const Studio *studio, AsStencil picture) {
    const AsScene *scene = studio->run->scene;
    StencilPose pose = stencil_pose_of(scene);
    pose.lifted = false;
    if (picture.width == scene->stencil.width && picture.height == scene->stencil.height) {
        return pose;
    }
    pose = (StencilPose){.size = {AS_AUTO, AS_AUTO}};
    const AsPicture view = as_renderer_picture(studio->run->view.renderer);
    double middle[2];
    if (studio->camera_moved &&
        place_on_wall(studio, (Pointer){true, view.width / 2.0, view.height / 2.0}, middle)) {
        pose.center[0] =
            fmin(fmax(middle[0], -scene->def.paper.width / 2), scene->def.paper.width / 2);
        pose.center[1] =
            fmin(fmax(middle[1], -scene->def.paper.height / 2), scene->def.paper.height / 2);
    }
    return settled(studio, picture, resized(studio, picture, pose, first_share));
}

static void announce(Studio *studio) {
    const AsScene *scene = studio->run->scene;
    Warnings warnings = {0};
    stencil_check_is_cut(&scene->stencil, scene->stencil_file, &warnings);
    messages_report(&studio->messages, "Laid %s. %s", file_base_name(scene->stencil_file),
                    warnings.count > 0
                        ? warnings.messages[0]
                        : "With Shift, drag moves it, right drag turns it and the wheel sizes it; "
                          "l lifts it.");
}

static bool open_file(Studio *studio, const char *file, AsError *error) {
    if (!studio->run->scene->def.paper.enabled) {
        return as_fail(error, AS_BAD_INPUT, "there is no paper to lay it on");
    }
    if (outputs_include(&studio->run->outputs, file)) {
        return as_fail(error, AS_BAD_INPUT, "%s is an output, which this run will overwrite", file);
    }
    DroppedStencil *stencil = dropped_stencil_load(file, error);
    return stencil && lay(studio, first_pose(studio, stencil->picture), stencil, error);
}

bool stencil_input_open(Studio *studio, const char *file, AsError *error) {
    if (!stencil_input_let_go(studio, error)) {
        return false;
    }
    if (open_file(studio, file, error)) {
        announce(studio);
        return true;
    }
    as_fail(error, error->status, "No stencil was laid: %s", error->message);
    return studio_survive(studio, false, error);
}

bool stencil_input_can_hold(const Studio *studio) {
    const AsScene *scene = studio->run->scene;
    return scene->stencil.blocked && scene->def.paper.enabled;
}

static bool set_lifted(Studio *studio, bool lifted, AsError *error) {
    StencilPose pose = stencil_pose_of(studio->run->scene);
    const bool is_done = pose.lifted == lifted;
    pose.lifted = lifted;
    return is_done || studio_survive(studio, lay(studio, pose, NULL, error), error);
}

bool stencil_input_toggle_lifted(Studio *studio, AsError *error) {
    if (!stencil_input_can_hold(studio)) {
        messages_tell(&studio->messages, "There is no stencil. Drop a picture here, or press o.");
        return true;
    }
    const bool lifts = !studio->run->scene->stencil_lifted;
    messages_tell(&studio->messages, lifts ? "The stencil is lifted. l lays it again." : "");
    return studio->holds_stencil || set_lifted(studio, lifts, error);
}

bool stencil_input_hold(Studio *studio, AsError *error) {
    if (studio->holds_stencil) {
        return true;
    }
    hand_press(&studio->hand, false);
    studio->held_stencil = stencil_pose_of(studio->run->scene);
    studio->held_stencil.lifted = false;
    studio->holds_stencil = true;
    return set_lifted(studio, true, error);
}

// An edit of the config may take the stencil out of the hand.
static bool is_held(const Studio *studio) {
    return studio->holds_stencil && stencil_input_can_hold(studio);
}

static StencilPose held_pose(const Studio *studio) {
    return settled(studio, studio->run->scene->stencil, studio->held_stencil);
}

bool stencil_input_let_go(Studio *studio, AsError *error) {
    const bool was_held = is_held(studio);
    studio->holds_stencil = false;
    return !was_held || studio_survive(studio, lay(studio, held_pose(studio), NULL, error), error);
}

static void tell_pose(Studio *studio) {
    const AsPaperDef paper = paper_with(studio, studio->run->scene->stencil, held_pose(studio));
    const AsStencilPlace place = as_stencil_place(&paper);
    char text[128] = "";
    text_append(text, sizeof text, "Stencil %.1f by %.1f cm, turned by %g°", 100 * place.size[0],
                100 * place.size[1], paper.stencil_angle_deg);
    messages_tell(&studio->messages, text);
}

void stencil_input_move(Studio *studio, Pointer from) {
    double before[2], after[2];
    if (place_on_wall(studio, from, before) && place_on_wall(studio, studio->pointer, after)) {
        studio->held_stencil.center[0] += after[0] - before[0];
        studio->held_stencil.center[1] += after[1] - before[1];
    }
}

void stencil_input_turn(Studio *studio, Pointer from) {
    const double *center = studio->held_stencil.center;
    double before[2], after[2];
    if (is_held(studio) && place_on_wall(studio, from, before) &&
        place_on_wall(studio, studio->pointer, after)) {
        const double turn = atan2(after[1] - center[1], after[0] - center[0]) -
                            atan2(before[1] - center[1], before[0] - center[0]);
        studio->held_stencil.angle_deg += turn * 180 / AS_PI;
        tell_pose(studio);
    }
}

void stencil_input_resize(Studio *studio, double notches) {
    studio->held_stencil = resized(studio, studio->run->scene->stencil, studio->held_stencil,
                                   pow(size_per_notch, notches));
    tell_pose(studio);
}

void stencil_input_draw(const Studio *studio, AsPicture picture) {
    if (is_held(studio)) {
        const AsPaperDef paper = paper_with(studio, studio->run->scene->stencil, held_pose(studio));
        stencil_ghost_draw(picture, &studio->run->view.camera, studio->run->sim, &paper);
    }
}
