#include "sim/scene/hand_stencil.h"

#include "sim/base/error.h"
#include "sim/formats/picture/reader.h"
#include "sim/io/input_file.h"

#include <stdlib.h>
#include <string.h>

static bool read_file(const char *file, AsStencil *picture, AsError *error) {
    struct stat status;
    if (stat(file, &status) == 0 && !S_ISREG(status.st_mode)) { // a pipe could block for ever
        return as_fail(error, AS_BAD_INPUT, "%s: this is not a PNG or a JPEG file", file);
    }
    FILE *stream = input_open(NULL, file, error);
    if (!stream) {
        return false;
    }
    const bool ok = stencil_read(stream, file, picture, error);
    (void)fclose(stream);
    return ok;
}

DroppedStencil *dropped_stencil_load(const char *file, AsError *error) {
    const size_t name_bytes = strlen(file) + 1;
    DroppedStencil *stencil = calloc(1, sizeof *stencil + name_bytes);
    if (!stencil) {
        as_fail(error, AS_BAD_INPUT, "the stencil does not fit in memory");
        return NULL;
    }
    memcpy(stencil->file, file, name_bytes);
    if (!read_file(file, &stencil->picture, error)) {
        free(stencil);
        return NULL;
    }
    return stencil;
}

void dropped_stencil_free(DroppedStencil *stencil) {
    if (stencil) {
        free((void *)stencil->picture.blocked);
        free(stencil);
    }
}

StencilPose stencil_pose_of(const AsScene *scene) {
    const AsPaperDef *paper = &scene->def.paper;
    return (StencilPose){{paper->stencil_center[0], paper->stencil_center[1]},
                         {paper->stencil_size[0], paper->stencil_size[1]},
                         paper->stencil_angle_deg,
                         scene->stencil_lifted};
}

void stencil_pose_apply(StencilPose pose, AsPaperDef *paper) {
    memcpy(paper->stencil_center, pose.center, sizeof pose.center);
    memcpy(paper->stencil_size, pose.size, sizeof pose.size);
    paper->stencil_angle_deg = pose.angle_deg;
}

void stencil_lay(AsScene *scene, StencilPose pose, const DroppedStencil *picture) {
    AsPaperDef *paper = &scene->def.paper;
    if (picture) {
        scene->stencil = picture->picture;
        scene->stencil_file = picture->file;
    }
    stencil_pose_apply(pose, paper);
    scene->stencil_lifted = pose.lifted;
    paper->stencil = pose.lifted ? (AsStencil){0} : scene->stencil;
}

bool stencil_is_replaced(const AsScene *before, const AsScene *after) {
    return strcmp(before->stencil_file ? before->stencil_file : "",
                  after->stencil_file ? after->stencil_file : "") != 0;
}

static void follow_pair(double kept[2], const double before[2], const double after[2]) {
    if (before[0] != after[0] || before[1] != after[1]) {
        kept[0] = after[0];
        kept[1] = after[1];
    }
}

StencilPose stencil_pose_kept(StencilPose pose, const AsScene *before, const AsScene *after) {
    const StencilPose was = stencil_pose_of(before), is = stencil_pose_of(after);
    follow_pair(pose.center, was.center, is.center);
    follow_pair(pose.size, was.size, is.size);
    pose.angle_deg = was.angle_deg == is.angle_deg ? pose.angle_deg : is.angle_deg;
    pose.lifted = was.lifted == is.lifted ? pose.lifted : is.lifted;
    return pose;
}
