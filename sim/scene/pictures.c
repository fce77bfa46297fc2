#include "sim/scene/pictures.h"

#include "sim/base/error.h"
#include "sim/formats/picture/reader.h"
#include "sim/io/fingerprint.h"
#include "sim/scene/file_list.h"

#include <math.h>
#include <stdlib.h>

struct SharedPicture {
    _Atomic int users;
    Fingerprint print;
    int variant;       // of what was made of the file
    AsStencil stencil; // one of these two
    AsPhoto photo;
};

static void release(SharedPicture *picture) {
    if (picture && --picture->users == 0) {
        free((void *)picture->stencil.blocked);
        free((void *)picture->photo.pixels);
        free(picture);
    }
}

// Keeps the picture if it is of this file, and otherwise puts an empty one in its place.
static bool renew(SharedPicture **picture, const AsSceneSource *source, const char *file,
                  int variant, AsError *error) {
    if (*picture && (*picture)->variant == variant &&
        fingerprint_matches((*picture)->print, source, file)) {
        return true;
    }
    release(*picture);
    *picture = malloc(sizeof **picture);
    if (!*picture) {
        as_fail(error, AS_FAILED, "out of memory");
        return false;
    }
    **picture =
        (SharedPicture){.users = 1, .print = fingerprint_take(source, file), .variant = variant};
    return true;
}

static bool blame_paper(const AsScene *scene, const char *key, AsError *error) {
    return blame_setting(&scene->config->unnamed[SECTION_PAPER], key, error);
}

static bool read_stencil(AsScene *scene, int index, FILE *stream, const char *file,
                         AsError *error) {
    (void)index;
    if (!renew(&scene->stencil_picture, &scene->source, file, 0, error)) {
        return false;
    }
    AsStencil *stencil = &scene->stencil_picture->stencil;
    if (!stencil->blocked && !stencil_read(stream, file, stencil, error)) {
        return blame_paper(scene, "stencil", error);
    }
    stencil_check_is_cut(stencil, file, &scene->warnings);
    scene->stencil = *stencil;
    return true;
}

static bool read_ground(AsScene *scene, int index, FILE *stream, const char *file, AsError *error) {
    (void)index;
    const AsColor behind = scene->def.paper.color;
    if (!renew(&scene->ground_picture, &scene->source, file,
               behind.r << 16 | behind.g << 8 | behind.b, error)) {
        return false;
    }
    AsPhoto *photo = &scene->ground_picture->photo;
    if (!photo->pixels && !photo_read(stream, file, behind, photo, error)) {
        return blame_paper(scene, "ground", error);
    }
    scene->def.paper.ground = *photo;
    return true;
}

static void settle_sizes(AsScene *scene) {
    AsPaperDef *paper = &scene->def.paper;
    const AsPhoto ground = paper->ground;
    const double aspect = ground.pixels ? (double)ground.width / ground.height : 1;
    if (!config_entry(&scene->config->unnamed[SECTION_PAPER], "size")) {
        paper->width = paper->height = AS_AUTO;
    }
    if (paper->width == AS_AUTO) {
        paper->width = paper->height == AS_AUTO ? fmin(1, aspect) : paper->height * aspect;
    }
    if (paper->height == AS_AUTO) {
        paper->height = paper->width / aspect;
    }
    if (paper->stencil_size[0] == STENCIL_SIZE_OF_PAPER) {
        paper->stencil_size[0] = paper->width;
        paper->stencil_size[1] = paper->height;
    }
}

static SharedPicture *share(SharedPicture *picture) {
    if (picture) {
        picture->users++;
    }
    return picture;
}

bool scene_pictures_load(AsScene *scene, const AsScene *earlier, AsError *error) {
    const ConfigSection *paper = &scene->config->unnamed[SECTION_PAPER];
    scene->stencil_picture = share(earlier ? earlier->stencil_picture : NULL);
    scene->ground_picture = share(earlier ? earlier->ground_picture : NULL);
    if (!scene_file_read(scene, paper, 0, "stencil", read_stencil, error) ||
        !scene_file_read(scene, paper, 0, "ground", read_ground, error)) {
        return false;
    }
    scene->def.paper.stencil = scene->stencil_lifted ? (AsStencil){0} : scene->stencil;
    settle_sizes(scene);
    return true;
}

void scene_pictures_free(AsScene *scene) {
    release(scene->stencil_picture);
    release(scene->ground_picture);
}
